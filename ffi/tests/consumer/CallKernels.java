import com.example.kernels.Kernels;
import java.nio.file.Files;
import java.nio.file.Path;

/** Calls the Android example from a desktop JVM. */
public final class CallKernels {
    public static void main(String[] arguments) throws Exception {
        String source = Files.readString(Path.of(arguments[0]));
        if (Kernels.lower(source, "android-2021")[0] != 0x07230203) throw new AssertionError("not SPIR-V");
        try {
            Kernels.lower(source.replace("math.fma", "math.fmb"), "android-2021");
            throw new AssertionError("an unknown operation was lowered");
        } catch (IllegalArgumentException refusal) {
            if (!refusal.getMessage().contains("math.fmb")) throw refusal;
        }
    }
}
