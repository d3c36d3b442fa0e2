package android.app;

import android.content.res.AssetManager;
import android.os.Bundle;
import android.widget.TextView;

/** The classes under this folder stand in for the little of Android's API that the example uses. */
public class Activity {
    private TextView content;

    protected void onCreate(Bundle state) {}

    public void setContentView(TextView view) {
        content = view;
    }

    public final void runOnUiThread(Runnable action) {
        action.run();
    }

    public AssetManager getAssets() {
        return new AssetManager();
    }

    /** Starts the activity, and waits for the text that it shows. */
    public final String launch() {
        onCreate(null);
        return content.shown.join().toString();
    }
}
