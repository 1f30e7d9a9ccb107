package io.flowtell.benchmarks;

import static com.microsoft.ml.lightgbm.lightgbmlibConstants.C_API_DTYPE_FLOAT32;
import static com.microsoft.ml.lightgbm.lightgbmlibConstants.C_API_PREDICT_NORMAL;
import static io.flowtell.benchmarks.ScoringRows.CLASSES;
import static io.flowtell.benchmarks.ScoringRows.FEATURES;

import com.microsoft.ml.lightgbm.SWIGTYPE_p_double;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_float;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_long_long;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;

/**
 * LightGBM's C API on one thread, with every batch already in native memory, so that it is not charged for a binding's
 * copying. The memory lasts as long as the process, which is one JMH fork.
 */
final class LightGbmPeer {
    private static final String PARAMETERS = "num_threads=1 verbosity=-1";
    private static final int ROW_MAJOR = 1;
    private static final int ALL_ROUNDS = -1;

    private final SWIGTYPE_p_long_long resultLength = lightgbmlib.new_int64_tp();
    private final SWIGTYPE_p_double probabilities;
    private final SWIGTYPE_p_void booster;
    private final SWIGTYPE_p_void singleRowConfig;
    private final SWIGTYPE_p_void[] batches;
    private final int batchSize;

    LightGbmPeer(ScoringTask task, int batchSize) {
        this.batchSize = batchSize;
        probabilities = lightgbmlib.new_doubleArray((long) batchSize * CLASSES);
        SWIGTYPE_p_p_void handle = lightgbmlib.voidpp_handle();
        check(lightgbmlib.LGBM_BoosterLoadModelFromString(task.modelText, lightgbmlib.new_intp(), handle));
        booster = lightgbmlib.voidpp_value(handle);
        check(lightgbmlib.LGBM_BoosterPredictForMatSingleRowFastInit(
                booster, C_API_PREDICT_NORMAL, 0, ALL_ROUNDS, C_API_DTYPE_FLOAT32, FEATURES, PARAMETERS, handle));
        singleRowConfig = lightgbmlib.voidpp_value(handle);
        batches = new SWIGTYPE_p_void[ScoringTask.ROWS / batchSize];
        for (int batch = 0; batch < batches.length; batch++) {
            SWIGTYPE_p_float values = lightgbmlib.new_floatArray((long) batchSize * FEATURES);
            for (int i = 0; i < batchSize * FEATURES; i++) {
                lightgbmlib.floatArray_setitem(values, i, task.columns[i % FEATURES][batch * batchSize + i / FEATURES]);
            }
            batches[batch] = lightgbmlib.float_to_voidp_ptr(values);
        }
    }

    void predictBatch(int firstRow) {
        check(lightgbmlib.LGBM_BoosterPredictForMat(
                booster,
                batches[firstRow / batchSize],
                C_API_DTYPE_FLOAT32,
                batchSize,
                FEATURES,
                ROW_MAJOR,
                C_API_PREDICT_NORMAL,
                0,
                ALL_ROUNDS,
                PARAMETERS,
                resultLength,
                probabilities));
    }

    /** For a batch size of 1: the call that does not set a predictor up each time. */
    void predictSingleRow(int row) {
        check(lightgbmlib.LGBM_BoosterPredictForMatSingleRowFast(
                singleRowConfig, batches[row], resultLength, probabilities));
    }

    /** Of a row in the latest batch. */
    double probability(int row, int classIndex) {
        return lightgbmlib.doubleArray_getitem(probabilities, (long) row * CLASSES + classIndex);
    }

    private static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("LightGBM failed: " + lightgbmlib.LGBM_GetLastError());
        }
    }
}
