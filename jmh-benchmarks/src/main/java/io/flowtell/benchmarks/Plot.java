package io.flowtell.benchmarks;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics2D;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Named series of points, to be drawn as lines or listed in a table. */
final class Plot {
    enum Axes {
        FROM_ZERO,
        /** The vertical one spans only the values. */
        ZOOMED,
        /** Both, and each point has a marker. */
        LOGARITHMIC
    }

    private static final int WIDTH = 780;
    private static final int HEIGHT = 300;

    /** Okabe and Ito's, which the colour-blind can tell apart. */
    private static final Color[] COLOURS = Stream.of(0xD55E00, 0x0072B2, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9)
            .map(Color::new)
            .toArray(Color[]::new);

    private final Map<String, SortedMap<Double, Double>> series = new LinkedHashMap<>();
    private final String title;
    private final String xTitle;
    private final String yTitle;
    private final Axes axes;

    Plot(String title, String xTitle, String yTitle, Axes axes) {
        this.title = title;
        this.xTitle = xTitle;
        this.yTitle = yTitle;
        this.axes = axes;
    }

    /** Draws the plots one below the other, as SVG. */
    static void write(Path file, Plot... plots) throws IOException {
        SVGGraphics2D svg = newCanvas();
        svg.setSVGCanvasSize(new Dimension(WIDTH, HEIGHT * plots.length));
        for (int i = 0; i < plots.length; i++) {
            plots[i].chart().paint((Graphics2D) svg.create(0, i * HEIGHT, WIDTH, HEIGHT), WIDTH, HEIGHT);
        }
        Files.createDirectories(file.toAbsolutePath().getParent());
        try (Writer out = Files.newBufferedWriter(file)) {
            svg.stream(out);
        }
    }

    /** A point that the axes cannot show is left out. */
    void add(String name, double x, double y) {
        if (Double.isFinite(y) && (y > 0 || axes != Axes.LOGARITHMIC)) {
            series.computeIfAbsent(name, _ -> new TreeMap<>()).put(x, y);
        }
    }

    /** Draws it, and returns the same points as a table of whole numbers with a column for each series. */
    MarkdownTable publish(Path file) throws IOException {
        write(file, this);
        MarkdownTable table = new MarkdownTable(
                title.contains(yTitle) ? title : title + " (" + yTitle + ")",
                Stream.concat(Stream.of(xTitle), series.keySet().stream()).toList(),
                _ -> true);
        Set<Double> xs = new TreeSet<>();
        series.values().forEach(points -> xs.addAll(points.keySet()));
        for (double x : xs) {
            table.add(Stream.concat(Stream.of(x), series.values().stream().map(points -> points.get(x)))
                    .map(value -> value == null ? "" : ResultTable.whole(value))
                    .toList());
        }
        table.note("Plot: `" + file.getFileName() + "`.");
        return table;
    }

    private XYChart chart() {
        XYChart chart = new XYChart(WIDTH, HEIGHT);
        chart.setTitle(title);
        chart.setXAxisTitle(xTitle);
        chart.setYAxisTitle(yTitle);
        XYStyler style = chart.getStyler();
        style.setSeriesColors(COLOURS);
        style.setChartBackgroundColor(Color.WHITE);
        style.setPlotGridLinesStroke(new BasicStroke(1));
        style.setPlotGridLinesColor(new Color(0xE8E8E8));
        style.setLegendBorderColor(Color.WHITE);
        style.setLegendPosition(Styler.LegendPosition.OutsideS);
        style.setLegendLayout(Styler.LegendLayout.Horizontal);
        style.setAxisTitleFont(new Font(Font.SANS_SERIF, Font.PLAIN, 12));
        style.setAxisTickLabelsFont(new Font(Font.SANS_SERIF, Font.PLAIN, 11));
        style.setLocale(Locale.ROOT);
        style.setAxisTicksMarksVisible(false);
        style.setPlotTicksMarksVisible(false);
        style.setXAxisTickMarkSpacingHint(120);
        style.setYAxisTickMarkSpacingHint(60);
        if (axes == Axes.LOGARITHMIC) {
            style.setXAxisLogarithmic(true);
            style.setYAxisLogarithmic(true);
            style.setMarkerSize(6);
        } else {
            style.setXAxisMin(0.0);
            style.setYAxisMin(axes == Axes.FROM_ZERO ? Double.valueOf(0) : null);
            style.setSeriesMarkers(new Marker[] {SeriesMarkers.NONE});
        }
        series.forEach(
                (name, points) -> chart.addSeries(name, List.copyOf(points.keySet()), List.copyOf(points.values())));
        return chart;
    }

    private static SVGGraphics2D newCanvas() throws IOException {
        try {
            SVGGeneratorContext context = SVGGeneratorContext.createDefault(DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument());
            // Text comes as outlines, whose digits are most of the file.
            context.setPrecision(1);
            return new SVGGraphics2D(context, false);
        } catch (ParserConfigurationException e) {
            throw new IOException(e);
        }
    }
}
