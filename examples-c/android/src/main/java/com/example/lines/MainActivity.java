package com.example.lines;

import android.app.Activity;
import android.os.Bundle;
import android.view.Gravity;
import android.widget.TextView;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** Shows a network a picture of a falling line, and prints what the network makes of it. */
public final class MainActivity extends Activity {
    private static final String[] DIRECTIONS = {"horizontal", "vertical", "falling", "rising"};

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        TextView view = new TextView(this);
        view.setGravity(Gravity.CENTER);
        setContentView(view);
        // A driver can take too long over its pipelines for the main thread.
        new Thread(() -> {
            String answer = classify();
            runOnUiThread(() -> view.setText(answer));
        }).start();
    }

    private String classify() {
        float[] picture = new float[8 * 8];
        for (int i = 0; i < 8; i++) picture[i * 8 + i] = 1;
        try {
            float[] chances = Model.run(readAsset("lines.mlir"), picture, DIRECTIONS.length);
            StringBuilder answer = new StringBuilder();
            for (int i = 0; i < chances.length; i++) {
                answer.append(String.format(Locale.ROOT, "%s: %.0f%%\n", DIRECTIONS[i], 100 * chances[i]));
            }
            return answer.toString();
        } catch (IOException | IllegalStateException failure) {
            return failure.toString();
        }
    }

    private byte[] readAsset(String name) throws IOException {
        try (InputStream asset = getAssets().open(name)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] piece = new byte[8192];
            for (int size; (size = asset.read(piece)) > 0; ) bytes.write(piece, 0, size);
            return bytes.toByteArray();
        }
    }
}
