import com.example.lines.MainActivity;
import com.example.lines.Model;
import java.nio.charset.StandardCharsets;

/** Runs the Android example on a desktop JVM. */
public final class Launch {
    private static void expect(String text, String part) {
        if (!text.contains(part)) throw new AssertionError("expected `" + part + "` in: " + text);
    }

    private static String refusal(String source, int inputLength) {
        try {
            Model.run(source.getBytes(StandardCharsets.UTF_8), new float[inputLength], 1);
            return "it ran";
        } catch (IllegalStateException refusal) {
            return refusal.getMessage();
        }
    }

    public static void main(String[] arguments) {
        // The scores are 1, 1, 6 and 2, and this is their softmax.
        expect(new MainActivity().launch(), "horizontal: 1%\nvertical: 1%\nfalling: 97%\nrising: 2%");
        String negate = "func.func @main(%x: f32) -> f32 { %y = arith.negf %x : f32\n return %y : f32 }";
        expect(refusal(negate, 1), "it ran");
        expect(refusal(negate, 2), "size of the input");
        expect(refusal(negate.replace("negf", "negg"), 1), "`arith.negg` is not supported");
    }
}
