plugins {
    id("com.android.application") version "8.7.3"
}

android {
    namespace = "com.example.lines"
    compileSdk = 35

    defaultConfig {
        applicationId = "com.example.lines"
        minSdk = 24
        targetSdk = 35
        versionCode = 1
        // The AAR has no library for 32-bit x86.
        ndk.abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64")
    }
    // Hands the AAR's prefab/ folder to CMake's find_package.
    buildFeatures.prefab = true
    externalNativeBuild.cmake.path = file("src/main/cpp/CMakeLists.txt")
    sourceSets.getByName("main").assets.srcDir("../networks")
}

dependencies {
    // From scripts/build-android.
    implementation(files("../../build/android/spvlower.aar"))
}
