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
use crate::terminal;

/// Within the book's source, which mdBook copies to its output.
const USUAL_SITE: &str = "photofinish";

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
    let source = context["config"]["book"]["src"].as_str().unwrap_or("src");
    let mut rewriter = Rewriter {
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
        let mut rewritten = String::new();
        let mut copied = 0;
        for (index, fence) in fences(content).into_iter().enumerate() {
            let before = &content[..fence.range.start];
            let blocks = self
                .replace(&fence, index == 0)
                .unwrap_or_else(|objection| {
                    let file = inert(&self.source.join(file).to_string_lossy());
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

    fn replace(&self, fence: &Fence, is_first: bool) -> Result<String, String> {
        let settings = Settings::of_words(&fence.settings).map_err(|why| inert(&why))?;
        let snippet = Snippet::check(&fence.script, &settings);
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
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                let (name, settings) = info.split_once([' ', '\t', ',']).unwrap_or((&info, ""));
                open = (name == "photofinish").then(|| Fence {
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
