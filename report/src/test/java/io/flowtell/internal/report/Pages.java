package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** What holds for every page. */
final class Pages {
    static final List<String> AWKWARD_LABELS = List.of(
            "<script>alert(1)</script>", "\"'><img src=x>", "</title></svg>&amp;", "=1+1, $1 \\", "a\u202Eb\u2069");

    private Pages() {}

    /** Parses the page, and asserts that it runs nothing, refers to nothing and shows no broken number. */
    static Document parse(String html) {
        Document page = Jsoup.parse(html);
        assertThat(page.select("script, img, link, iframe, object, embed, form, a, base, use, image"))
                .isEmpty();
        assertThat(page.select("[src], [href], [style], [^on]")).isEmpty();
        assertThat(page.select("style"))
                .singleElement()
                .extracting(Element::data)
                .asString()
                .doesNotContain("url(", "@import");
        assertThat(page.select("meta[http-equiv=Content-Security-Policy]").attr("content"))
                .startsWith("default-src 'none'; style-src 'sha256-");
        assertThat(html).doesNotContain("NaN", "Infinity", "\u202E", "\u2069");
        return page;
    }

    static String shown(String label) {
        return label.replace("\u202E", "[U+202E]").replace("\u2069", "[U+2069]");
    }

    static List<List<String>> rows(Document page, String card) {
        return page.select("#" + card + " tbody tr").stream()
                .map(row -> row.select("td").stream().map(Element::text).toList())
                .toList();
    }

    static List<String> figures(Document page) {
        return page.select(".figures dt + dd").eachText();
    }
}
