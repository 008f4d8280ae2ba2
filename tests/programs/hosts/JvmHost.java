/** Runs the job inside a JVM, whose compiled code takes SIGSEGV in place of testing for null. */
public class JvmHost {
    static native void runJob();

    static int length(int[] array) {
        try {
            return array.length;
        } catch (NullPointerException expected) {
            return -1;
        }
    }

    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    public static void main(String[] words) {
        System.load(words[0]);
        runJob();
        int[] one = new int[1];
        long total = 0;
        for (int i = 1; i <= 20_000_000; i++) {
            total += length(i % 5_000_000 == 0 ? null : one);
        }
        System.out.println("total " + total);
        try {
            descend(0);
        } catch (StackOverflowError expected) {
            System.out.println("overflow caught");
        }
        runJob();
    }
}
