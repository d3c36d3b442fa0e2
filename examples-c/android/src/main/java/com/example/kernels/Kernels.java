package com.example.kernels;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Lowers MLIR kernels on the device. */
public final class Kernels {
    static {
        System.loadLibrary("kernels");
    }

    private Kernels() {}

    /**
     * Returns the SPIR-V of the one kernel in {@code source}, for a preset such as {@code android-2022}.
     *
     * @throws IllegalArgumentException with the diagnostic, if either is refused
     */
    public static int[] lower(String source, String target) {
        return lowerUtf8(source.getBytes(StandardCharsets.UTF_8), Objects.requireNonNull(target));
    }

    private static native int[] lowerUtf8(byte[] source, String target);
}
