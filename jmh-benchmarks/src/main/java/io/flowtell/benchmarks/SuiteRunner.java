package io.flowtell.benchmarks;

import java.util.regex.Pattern;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs JMH benchmarks one at a time, with their log on standard error.
 *
 * @param quick whether to run only long enough to show that they work
 */
record SuiteRunner(boolean quick) {
    static double median(Result<?> iterations) {
        return iterations.getStatistics().getPercentile(50);
    }

    /** The caller must fix every parameter that has several values. */
    ChainedOptionsBuilder options(Class<? extends Suite> suite, String method) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(suite.getName() + "." + method) + "$")
                .shouldFailOnError(true);
        return quick ? options.forks(1).warmupIterations(1).measurementIterations(3) : options;
    }

    RunResult run(ChainedOptionsBuilder options) throws RunnerException {
        return new Runner(options.build(), OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
                .runSingle();
    }

    double medianNs(ChainedOptionsBuilder options) throws RunnerException {
        return median(run(options).getPrimaryResult());
    }
}
