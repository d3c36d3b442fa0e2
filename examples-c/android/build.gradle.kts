plugins {
    id("com.android.library") version "8.7.3"
}

android {
    namespace = "com.example.kernels"
    compileSdk = 35

    defaultConfig {
        minSdk = 24
        ndk.abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64")
    }
    // Hands the AAR's prefab/ folder to CMake's find_package.
    buildFeatures.prefab = true
    externalNativeBuild.cmake.path = file("src/main/cpp/CMakeLists.txt")
}

dependencies {
    // From scripts/build-android.
    implementation(files("../../build/android/spvlower.aar"))
}
