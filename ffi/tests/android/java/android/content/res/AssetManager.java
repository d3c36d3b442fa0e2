package android.content.res;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

public final class AssetManager {
    public InputStream open(String name) throws IOException {
        return Files.newInputStream(Path.of(System.getProperty("assets"), name));
    }
}
