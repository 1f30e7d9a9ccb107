package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.inference.Centres;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusteringTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void theElbowOfKMeansFindsBlobsThatLieApart(int blobs) {
        List<float[]> flows = blobs(blobs, 600);
        List<float[]> centres = new KMeans(flows, 1).fitAtElbow(flows.size());

        assertThat(centres).hasSize(blobs);
        for (int blob = 0; blob < blobs; blob++) {
            assertThat(new Centres(centres.toArray(new float[0][])).distance(corner(blob)))
                    .isLessThan(0.3f);
        }
    }

    @Test
    void medoidsStartFromTheMostCentralFlowsAndEndInTheMiddleOfTheirClusters() {
        List<float[]> flows =
                Stream.of(1, 2, 3, 10, 11, 12, 13, 50).map(x -> new float[] {x}).toList();

        // A mean would follow the outlier, and a medoid does not.
        Clustering.Outcome outcome = new KMedoids(flows).fit(2);

        assertThat(outcome.centres().stream().map(centre -> centre[0])).containsExactlyInAnyOrder(2f, 12f);
        assertThat(outcome.cost()).isEqualTo(2 + 4 + 38);
    }

    @Test
    void medoidsAreFlowsAndDoNotDependOnTheirOrder() {
        List<float[]> flows = new ArrayList<>(blobs(3, 300));
        List<float[]> medoids = new KMedoids(flows).fitAtElbow(flows.size());
        Collections.shuffle(flows, new Random(2));

        assertThat(medoids).hasSizeGreaterThan(1).allMatch(flows::contains);
        assertThat(new KMedoids(flows).fitAtElbow(flows.size())).containsExactlyElementsOf(medoids);
    }

    @Test
    void equalFlowsMakeOneCluster() {
        List<float[]> flows = Collections.nCopies(100, new float[] {3, 4});

        assertThat(new KMeans(flows, 1).fitAtElbow(100)).singleElement().isEqualTo(new float[] {3, 4});
        assertThat(new KMedoids(flows).fit(5).centres()).hasSize(1);
    }

    private static List<float[]> blobs(int count, int flows) {
        Random random = new Random(count);
        return IntStream.range(0, flows)
                .mapToObj(flow -> {
                    float[] position = corner(flow % count);
                    for (int axis = 0; axis < position.length; axis++) {
                        position[axis] += (float) random.nextGaussian();
                    }
                    return position;
                })
                .toList();
    }

    private static float[] corner(int blob) {
        float[] corner = new float[4];
        corner[blob] = 20;
        return corner;
    }
}
