package io.flowtell.internal.report;

import static j2html.TagCreator.bdi;
import static j2html.TagCreator.body;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.footer;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The frame and the parts that all pages share. A page is one file that runs nothing and fetches nothing. */
final class Page {
    /** Control characters, and those that change the direction of the text around them. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\x{61C}\\x{200E}\\x{200F}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n]]");

    private Page() {}

    /** @param origin the command that made the page */
    static String render(String heading, String summary, String origin, List<DomContent> parts) {
        String css = styleSheet();
        String policy =
                "default-src 'none'; style-src 'sha256-" + sha256(css) + "'; base-uri 'none'; form-action 'none'";
        String page = html(
                        head(
                                meta().withCharset("utf-8"),
                                meta().attr("http-equiv", "Content-Security-Policy")
                                        .withContent(policy),
                                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                title(heading + " · Flowtell"),
                                style(rawHtml(css))),
                        body(
                                header(p("Flowtell").withClass("brand"), h1(heading), p(summary)),
                                main().with(parts),
                                footer(text("Made by "), code(origin))))
                .withLang("en")
                .render();
        return "<!DOCTYPE html>\n"
                + INVISIBLE
                        .matcher(page)
                        .replaceAll(found -> String.format(
                                Locale.ROOT, "[U+%04X]", (int) found.group().charAt(0)))
                + "\n";
    }

    static DomContent card(String id, String heading, String explanation, DomContent... content) {
        return section(h2(heading), p(explanation)).with(content).withId(id);
    }

    /** Side by side, where there is room. */
    static DomContent pair(DomContent... cards) {
        return div(cards).withClass("pair");
    }

    /** Nothing, if there are no lines. */
    static DomContent warnings(String heading, List<String> lines) {
        return lines.isEmpty() ? each() : section(h2(heading), sentences(lines)).withClass("warnings");
    }

    /** Takes messages as the terminal shows them, too. */
    static DomContent sentences(List<String> lines) {
        return ul(each(lines, line -> li(sentence(line))));
    }

    static DomContent figures(DomContent... figures) {
        return dl(figures).withClass("figures");
    }

    static DomContent figure(String name, String value, String remark) {
        return div(dt(name), dd(value), dd(remark));
    }

    /** A user's name for something, whose direction of writing does not spread, after its colour. */
    static DomContent keyed(String colour, String name) {
        return span(span().withClass("swatch " + colour), bdi(name));
    }

    static DomContent legend(List<DomContent> keys) {
        return div().with(keys).withClass("legend");
    }

    /** A first word that is not plain may be a name, and keeps its case. */
    private static String sentence(String line) {
        String opened =
                line.matches("(?s)[a-z]+ .*") ? Character.toUpperCase(line.charAt(0)) + line.substring(1) : line;
        return opened.endsWith(".") ? opened : opened + ".";
    }

    /** Browsers hash the text after they have made its line ends alike. */
    private static String styleSheet() {
        try (InputStream css = requireNonNull(Page.class.getResourceAsStream("page.css"))) {
            return new String(css.readAllBytes(), StandardCharsets.UTF_8).replace("\r", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String sha256(String content) {
        try {
            return Base64.getEncoder()
                    .encodeToString(
                            MessageDigest.getInstance("SHA-256").digest(content.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
