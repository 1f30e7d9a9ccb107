package io.flowtell.internal.encoder;

/** Divisions that stay finite: each is 0 where there is nothing to divide by. */
final class Quotients {
    private Quotients() {}

    static double ratio(double dividend, double divisor) {
        return divisor > 0 ? dividend / divisor : 0;
    }

    static double perSecond(double amount, long micros) {
        return ratio(amount * 1e6, (double) micros);
    }
}
