//! Markup, script, terminal escapes and formulas in names stay text in every output.

use std::collections::BTreeSet;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};
use segscope::cli::terminal;
use segscope::figure::{Input, Screen, export};
use segscope::{Case, Options, View, guide};

use crate::gallery;

const PAYLOADS: [&str; 12] = [
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "\"><svg onload=alert(1)>' onfocus='alert(1)",
    "</title></text></style>]]>&lt;<!--",
    "\x1b[2J\x1b]0;title\x07\u{9b}31m\x08\r\0",
    "\u{202e}gpj.exe\u{2066}\u{ffff}",
    "=cmd|' /C calc'!A0",
    " \t@SUM(1+1)",
    "-2+3,=1;=2\n=3",
    "[click](javascript:alert(1)) ![x](https://example.org/x) <https://example.org> www.example.org @all",
    "`` ` *a* __b__ ~~c~~ $d$ | e |\n\n# f\n```\n<b>",
    "1. item",
    "    > quote\\",
];

/// Without spaces, quotes, commas or brackets, so that it can stand in a name in any format.
const PLANTED: &str = "<script>\x1bc\u{202e}*x*`<b>";

#[test]
fn in_every_field_of_every_block() {
    PAYLOADS.iter().for_each(|payload| assert_inert(&gallery::screen(payload)));
}

#[test]
fn in_every_name_of_every_sample() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut keywords = BTreeSet::new();
    collect_keywords(&root.join("src"), &mut keywords);
    let mut reached = BTreeSet::new();
    for view in View::ALL {
        for sample in guide::of(view).samples {
            let mut case = Case::new();
            for file in sample.files {
                let text = std::fs::read_to_string(root.join("www/samples").join(file)).unwrap();
                // Refusing such a name is as good as showing it; the command line's tests cover errors.
                let _ = case.add(&format!("=<script>\x1bc{file}"), plant(&text, file.ends_with(".json"), &keywords));
            }
            for screen in tabs(&case, view) {
                reached.extend(format!("{:?}", screen.page).contains("*x*").then_some(view));
                assert_inert(&screen);
            }
        }
    }
    assert_eq!(Vec::from_iter(reached), View::ALL, "the views that show a planted name");
}

/// A name is any word that the product's code does not know.
fn plant(text: &str, is_json: bool, keywords: &BTreeSet<String>) -> String {
    let payload = if is_json { PLANTED.replace('\x1b', "\\u001b") } else { PLANTED.to_owned() };
    let mut out = String::new();
    for piece in text.split_inclusive(|character: char| !character.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|character: char| !character.is_ascii_alphanumeric());
        let is_name = word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !keywords.contains(word);
        let is_after_escape = out.ends_with('\\');
        out += word;
        out += if is_name && !is_after_escape { &payload } else { "" };
        out += &piece[word.len()..];
    }
    out
}

/// The words of the short string literals outside tests and comments.
fn collect_keywords(path: &Path, keywords: &mut BTreeSet<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| collect_keywords(&entry.unwrap().path(), keywords));
    }
    let source = std::fs::read_to_string(path).unwrap();
    let code = source.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim_start().starts_with("//"));
    let literals = code.flat_map(|line| line.split('"').skip(1).step_by(2)).filter(|text| !text.contains([' ', '/']));
    keywords.extend(literals.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric())).map(str::to_lowercase));
    keywords.extend(["true", "false", "null"].map(String::from));
}

fn tabs(case: &Case, view: View) -> Vec<Screen> {
    let options = Options::open(view).with("verbose", true);
    let first = case.screen(&options).unwrap();
    let Some((key, Input::Choice(choices))) = first.page.tabs.as_ref().map(|tabs| (&tabs.key, &tabs.input)) else {
        return vec![first];
    };
    choices.iter().map(|choice| case.screen(&options.clone().with(key, &choice.value)).unwrap()).collect()
}

fn assert_inert(screen: &Screen) {
    let screens = std::slice::from_ref(screen);
    assert_terminal(&terminal::draw(screens, 120, true));
    assert_markdown(screen);
    assert_html(&export::html(screens));
    for block in screen.page.blocks() {
        export::svg(block, false).iter().for_each(|svg| assert_markup(svg));
        block.table().iter().for_each(|table| assert_csv(&export::csv(table, &Vec::from_iter(0..table.len.min(50)))));
    }
}

fn assert_no_controls(text: &str) {
    let is_active = |c: &char| c.is_control() && *c != '\n' || ['\u{202e}', '\u{2066}'].contains(c);
    assert_eq!(text.chars().find(is_active), None, "{text}");
}

/// Only the sequences that set a colour or a weight may occur.
fn assert_terminal(text: &str) {
    for (index, piece) in text.split('\x1b').enumerate() {
        let after_style = piece.strip_prefix('[').map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        assert!(index == 0 || after_style.is_some_and(|rest| rest.starts_with('m')), "{piece:?}");
        assert_no_controls(piece);
    }
}

/// A parser finds the blocks that we wrote and no others.
fn assert_markdown(screen: &Screen) {
    let markdown = export::markdown(screen);
    assert_no_controls(&markdown);
    let mut counts = [0; 4];
    for event in Parser::new_ext(&markdown, pulldown_cmark::Options::all()) {
        match event {
            Event::Start(Tag::Heading { id: None, classes, attrs, .. }) if classes.len() + attrs.len() == 0 => {
                counts[0] += 1
            }
            Event::Start(Tag::Strong) => counts[1] += 1,
            Event::Start(Tag::CodeBlock(_)) => counts[2] += 1,
            Event::Start(Tag::Item) => counts[3] += 1,
            Event::Start(Tag::Paragraph | Tag::List(None)) | Event::End(_) | Event::Text(_) | Event::Code(_) => {}
            other => panic!("{other:?} in\n{markdown}"),
        }
    }
    let Screen { findings, notes, .. } = screen;
    let fixes = findings.iter().filter(|finding| !finding.fix.is_empty()).count();
    let snippets = findings.iter().map(|finding| finding.snippets.len()).sum();
    assert_eq!(counts, [1 + findings.len() + notes.len().min(1), fixes, snippets, notes.len()], "{markdown}");
}

fn assert_html(html: &str) {
    let (head, body) = html.split_at(html.find("<main>").unwrap());
    let (_, title) = head.split_once("<title>").unwrap();
    assert!(title[title.find('<').unwrap()..].starts_with("</title>\n<style>") && head.contains("default-src 'none'"));
    assert_markup(body.trim_end().strip_suffix("</html>").unwrap());
}

/// The report's body is well-formed XML too, so one parser serves both.
fn assert_markup(markup: &str) {
    const TAGS: &str = "svg g title rect path text circle main header section details summary div span p b h1 h2 ul li \
                        dl dt dd pre code table tr th td";
    assert_no_controls(markup);
    let document = roxmltree::Document::parse(markup).unwrap_or_else(|error| panic!("{error}\n{markup}"));
    for node in document.descendants().filter(|node| !node.is_text() && !node.is_root()) {
        assert!(TAGS.split(' ').any(|tag| node.tag_name().name() == tag), "{node:?}");
        assert!(node.attributes().all(|it| !it.name().starts_with("on") && !it.value().contains("alert")), "{node:?}");
    }
}

fn assert_csv(text: &str) {
    for record in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records() {
        for field in &record.unwrap() {
            assert_no_controls(field);
            let is_value = field.parse::<f64>().is_ok() || segscope::time::parse(field).is_some();
            assert!(is_value || !field.trim_start().starts_with(['=', '+', '-', '@']), "{field}");
        }
    }
}
