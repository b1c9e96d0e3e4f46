//! `photofinish mdbook`: replaces each `photofinish` fence of a book with its embed.
//!
//! The book stays untyped JSON, as its shape differs between versions of mdBook.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use photofinish_explain::view::inert;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::site;
use super::snippet::{Settings, Snippet};
use crate::script::Script;
use crate::terminal;

/// Within the book's source, which mdBook copies to its output.
const USUAL_SITE: &str = "photofinish";
/// The extensions of mdBook's Markdown that decide where a block begins and ends.
const BLOCKS: Options = Options::ENABLE_FOOTNOTES
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    question: Option<Question>,
}

#[derive(Debug, clap::Subcommand)]
enum Question {
    /// Tell mdBook that a renderer is supported, as all are
    Supports { renderer: String },
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    if arguments.question.is_some() {
        return Ok(ExitCode::SUCCESS);
    }
    let (context, mut book): (Value, Value) =
        serde_json::from_reader(io::stdin().lock()).map_err(|_| {
            "This subcommand reads a book from mdBook. In book.toml, put command = \
             \"photofinish mdbook\" under [preprocessor.photofinish]."
        })?;
    let before = context["config"]["preprocessor"]["photofinish"]["before"].as_array();
    if before.is_some_and(|names| names.iter().any(|name| name == "links")) {
        let why = "Fences in included files would not be checked. Under \
                   [preprocessor.photofinish], move \"links\" from `before` to `after`.";
        return Err(why.into());
    }
    let source = context["config"]["book"]["src"].as_str().unwrap_or("src");
    let mut rewriter = Rewriter {
        root: Path::new(context["root"].as_str().unwrap_or(".")),
        source: Path::new(source),
        target: target(&context, source)?,
        failed: false,
    };
    rewriter.visit(&mut book);
    Ok(match rewriter.failed {
        true => ExitCode::FAILURE,
        false => crate::finish(&book.to_string()),
    })
}

enum Target {
    /// With the markup that loads `embed.js`, if there is a playground to load it from.
    Html(Option<String>),
    Markdown,
}

fn target(context: &Value, source: &str) -> Result<Target, String> {
    if context["renderer"] != "html" {
        return Ok(Target::Markdown);
    }
    let root = Path::new(context["root"].as_str().unwrap_or("."));
    let site = match &context["config"]["preprocessor"]["photofinish"]["site"] {
        Value::String(site) => site.trim_end_matches('/'),
        Value::Bool(false) => return Ok(Target::Html(None)),
        Value::Null if site::is_site(&root.join(source).join(USUAL_SITE)) => USUAL_SITE,
        Value::Null => {
            terminal::warn(&format!(
                "Races will be plain text, as the book has no playground. Run `photofinish site \
                 {source}/{USUAL_SITE}`, or set `site` under [preprocessor.photofinish] to the \
                 address of one, or to false."
            ));
            return Ok(Target::Html(None));
        }
        _ => {
            return Err(
                "In [preprocessor.photofinish], `site` must be an address or false.".into(),
            );
        }
    };
    let address = Value::from(format!("{site}/embed.js")).to_string();
    let address = address.replace('<', r"\u003c");
    // A chapter is also copied to print.html and index.html, so only the page knows its depth.
    Ok(Target::Html(Some(format!(
        "<script>document.head.append(Object.assign(document.createElement(\"script\"), \
         {{ src: new URL({address}, new URL(path_to_root, location.href)) }}))</script>"
    ))))
}

struct Rewriter<'a> {
    root: &'a Path,
    source: &'a Path,
    target: Target,
    failed: bool,
}

impl Rewriter<'_> {
    fn visit(&mut self, value: &mut Value) {
        if let Some(chapter) = value.get_mut("Chapter")
            && let Some(content) = chapter["content"].as_str()
        {
            let file = chapter["source_path"].as_str().unwrap_or_default();
            chapter["content"] = self.rewrite(content, file).into();
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.visit(field)),
            _ => {}
        }
    }

    fn rewrite(&mut self, content: &str, file: &str) -> String {
        let folder = self.root.join(self.source).join(file).with_file_name("");
        let file = inert(&self.source.join(file).to_string_lossy());
        for opening in unchecked(content) {
            eprintln!(
                "error: {file}: The fence \"{}\" was not checked. Write it as ```photofinish and \
                 then its settings, on a line of its own after a blank one.",
                inert(opening)
            );
            self.failed = true;
        }
        let mut rewritten = String::new();
        let mut copied = 0;
        for (index, fence) in fences(content).into_iter().enumerate() {
            let before = &content[..fence.range.start];
            let blocks = self
                .replace(&fence, &folder, index == 0)
                .unwrap_or_else(|objection| {
                    // By number, as includes have already moved the lines.
                    eprintln!("error: {file}, race {}: {objection}", index + 1);
                    self.failed = true;
                    String::new()
                });
            rewritten += &before[copied..];
            rewritten += &blocks.replace('\n', &format!("\n{}", continuation(before)));
            copied = fence.range.end;
        }
        rewritten + &content[copied..]
    }

    fn replace(&self, fence: &Fence, folder: &Path, is_first: bool) -> Result<String, String> {
        let settings = Settings::of_words(&fence.settings).map_err(|why| inert(&why))?;
        let script = Script::of_text(&fence.script, &settings.given, folder);
        let snippet = Snippet::check(script.map_err(|error| inert(&error.message))?, &settings);
        if let Some(objection) = snippet.objection() {
            return Err(objection);
        }
        // Raw HTML lasts until a blank line.
        Ok(match &self.target {
            Target::Html(Some(loader)) if is_first => format!("{}{loader}\n", snippet.html()),
            Target::Html(_) => snippet.html() + "\n",
            Target::Markdown => {
                fenced("python", &snippet.script) + &fenced("text", &snippet.text())
            }
        })
    }
}

struct Fence {
    range: Range<usize>,
    settings: String,
    script: String,
}

fn fences(markdown: &str) -> Vec<Fence> {
    let mut fences = Vec::new();
    let mut open = None;
    for (event, range) in Parser::new_ext(markdown, BLOCKS).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = settings_in(&info).map(|settings| Fence {
                    range,
                    settings: settings.into(),
                    script: String::new(),
                });
            }
            (Event::Text(text), Some(fence)) => fence.script += &text,
            (Event::End(TagEnd::CodeBlock), _) => fences.extend(open.take()),
            _ => {}
        }
    }
    fences
}

/// `None` unless the fence is one of ours.
fn settings_in(info: &str) -> Option<&str> {
    let (name, settings) = info.split_once([' ', '\t', ',']).unwrap_or((info, ""));
    (name == "photofinish").then_some(settings)
}

/// Whatever looks meant to open a fence of ours, but is neither read as one nor quoted.
fn unchecked(markdown: &str) -> Vec<&str> {
    let mut accounted = Vec::new();
    for (event, range) in Parser::new_ext(markdown, BLOCKS).into_offset_iter() {
        let block = &markdown[range.clone()];
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if settings_in(&info).is_none() =>
            {
                // Its own first line may be ours, misspelt.
                accounted.push(range.start + block.find('\n').unwrap_or(block.len())..range.end);
            }
            Event::Start(Tag::CodeBlock(_)) => accounted.push(range),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                for (open, close) in [("<!--", "-->"), ("<pre", "</pre>")] {
                    accounted.extend(block.match_indices(open).map(|(at, _)| {
                        let start = range.start + at;
                        start..block[at..].find(close).map_or(range.end, |end| start + end)
                    }));
                }
            }
            _ => {}
        }
    }
    let mut start = 0;
    let lines = markdown.split_inclusive('\n').filter_map(|line| {
        let line_start = start;
        start += line.len();
        let at = opening_in(line)?;
        let offset = line_start + at;
        let is_accounted = accounted.iter().any(|range| range.contains(&offset));
        (!is_accounted).then(|| line[at..].trim_end())
    });
    lines.collect()
}

fn opening_in(line: &str) -> Option<usize> {
    let at = line.find("```").or_else(|| line.find("~~~"))?;
    let info = line[at..].trim_start_matches(['`', '~']);
    let name = info.trim_start_matches([' ', '\t', '{', '.']);
    let mut words = name.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
    // Another backtick on the line makes it inline code.
    let is_inline = line[..at].contains('`') || info.contains('`');
    (!is_inline && words.next()?.eq_ignore_ascii_case("photofinish")).then_some(at)
}

/// What keeps a further line within the lists and quotations that the last line of `text` is in.
fn continuation(text: &str) -> String {
    let line = text.rsplit('\n').next().unwrap_or_default();
    line.replace(|character| !matches!(character, '>' | '\t'), " ")
}

fn fenced(language: &str, code: &str) -> String {
    let runs = code.split(|character| character != '`').map(str::len);
    let fence = "`".repeat(3.max(runs.max().unwrap_or(0) + 1));
    format!("{fence}{language}\n{}\n{fence}\n", code.trim_end())
}
