package com.example.lines;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Plans an MLIR model for this device's GPU, and runs it. */
public final class Model {
    static {
        System.loadLibrary("lines");
    }

    private Model() {}

    /**
     * Runs a model, given as text or bytecode, that has one input and one output of {@code f32}.
     *
     * @throws IllegalStateException with the reason, if the model is refused or the device cannot run it
     */
    public static float[] run(byte[] source, float[] input, int outputLength) {
        float[] output = new float[outputLength];
        byte[] error = tryToRun(Objects.requireNonNull(source), Objects.requireNonNull(input), output);
        if (error != null) throw new IllegalStateException(new String(error, StandardCharsets.UTF_8));
        return output;
    }

    /** Returns null, or the reason for a failure in UTF-8. */
    private static native byte[] tryToRun(byte[] source, float[] input, float[] output);
}
