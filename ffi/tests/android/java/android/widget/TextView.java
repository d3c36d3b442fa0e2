package android.widget;

import android.app.Activity;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public class TextView {
    public final CompletableFuture<CharSequence> shown = new CompletableFuture<CharSequence>().orTimeout(5, TimeUnit.MINUTES);

    public TextView(Activity context) {}

    public void setGravity(int gravity) {}

    public final void setText(CharSequence text) {
        shown.complete(text);
    }
}
