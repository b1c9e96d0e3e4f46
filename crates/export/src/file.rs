//! Puts the parts of an export together.

use std::fmt::Write;

use photofinish_explain::view::{self, Layout, Level, View};
use photofinish_report::lines::Said;
use photofinish_report::secrets::Masks;
use photofinish_report::world::{Comparison, Contents, World};
use photofinish_report::{Finding, Gil};

use crate::charted::Charted;
use crate::harness::Needs;
use crate::imported::Imported;
use crate::literal::{block, docstring, list, string};
use crate::plan::{Sources, plan};
use crate::{harness, stand_ins, words};

const WARNING: &str = "\
# This file runs the script below for real, outside any sandbox, with all your rights.
# Read the script first. It needs only CPython 3.12 or later.
";
const AS_PROGRAM: &str = "\
python THIS_FILE            forces this run, and exits with 1 if it goes wrong as described
python THIS_FILE EDITED.py  tries the same switches on an edited script, and exits with 0 if it passes
Either exits with 2, and says why, if it cannot tell.
";
const AS_TEST: &str = "\
pytest THIS_FILE forces this run, and fails while the bug is there. Set TESTED to the path of your
own script, and the test passes once that is fixed.
";
const TEST: &str = r#"
def test_forced_schedule():
    status, sentence = force(finding(), TESTED and Path(__file__).parent / TESTED)
    assert status == PASSES, sentence

"#;

pub struct Export<'a> {
    pub source: &'a str,
    pub world: &'a World,
    /// `None` for a run that passes. Its secrets are masked already, if they are to be.
    pub finding: Option<&'a Finding>,
    pub run: Charted,
    pub ending: Ending,
    /// The script is meant to run until it is stopped.
    pub is_endless: bool,
    pub as_test: bool,
    pub shows_secrets: bool,
}

pub enum Ending {
    Fails,
    Deadlock,
    Hang,
    /// With a run that has other output.
    Varies(Box<Charted>),
    Passes,
}

pub fn write(export: &Export<'_>) -> String {
    let masks = export.masks();
    let mut text = format!("{WARNING}{}\n\n", docstring(&export.explanation()));
    if export.as_test {
        text += "# The script to test, from this file's folder. With None, it is the copy below.\n";
        text += "TESTED = None\n\n";
    }
    let _ = write!(
        text,
        "SCRIPT = {}\n\n\n",
        block(&masks.apply(export.source))
    );
    text += &export.finding_function();
    text += if export.as_test { TEST } else { "\n" };
    text +=
        "\n# The rest knows nothing of this script. It forces the plan, and judges the run.\n\n";
    text += &harness::joined(Needs {
        chance: export.draws_values(),
        outcomes: matches!(export.ending, Ending::Varies(_)),
    });
    let stand_ins = stand_ins::needed(export.source, export.world);
    if !stand_ins.is_empty() {
        text += "\n\n# --- Stand-ins for what the script imports.\n\nSTAND_INS = {\n";
        for (name, module) in stand_ins {
            let is_users = name.ends_with(".json");
            let module = if is_users {
                masks.apply(module)
            } else {
                module.into()
            };
            let _ = writeln!(text, "    {}: {},", string(name), block(&module));
        }
        text += "}\n";
    }
    text + "\n\nif __name__ == \"__main__\":\n    sys.exit(main(finding()))\n"
}

impl Export<'_> {
    fn masks(&self) -> Masks {
        let texts = [self.source].into_iter().chain(self.world.texts());
        Masks::of(texts.filter(|_| !self.shows_secrets))
    }

    /// A fixed script may get as far as a draw that this run never came to.
    fn draws_values(&self) -> bool {
        let imported = Imported::by(self.source, self.world);
        !self.run.route.draws.is_empty()
            || ["random", "secrets", "uuid"]
                .iter()
                .any(|it| imported.has(it))
    }

    fn explanation(&self) -> String {
        let layout = Layout {
            view: View::Columns,
            level: Level::Normal,
            width: 97,
            source: "",
            world: None,
            file: "",
            options: &[],
        };
        let story = self
            .finding
            .map(|it| view::explanation(it, &layout).plain());
        let story = story.unwrap_or("One run of the script, in which nothing goes wrong.".into());
        let usage = if self.as_test { AS_TEST } else { AS_PROGRAM };
        format!("{}\n\n{usage}", story.trim_end())
    }

    fn finding_function(&self) -> String {
        let texts = self.world.modules().map(|(_, text)| text);
        let sources = Sources([self.source].into_iter().chain(texts).collect());
        let mut text = format!("def finding():\n    plan = {}\n", plan(&self.run, &sources));
        let kind = match &self.ending {
            Ending::Fails => "fails",
            Ending::Deadlock => "deadlock",
            Ending::Hang => "hang",
            Ending::Passes => "passes",
            Ending::Varies(other) => {
                text += "    # A run with other output, to compare it with.\n";
                let _ = writeln!(text, "    other_plan = {}", plan(other, &sources));
                "varies"
            }
        };
        let _ = writeln!(
            text,
            "    return Finding(\n        \"{kind}\", SCRIPT, plan,"
        );
        for (name, value) in self.expectations().into_iter().chain(self.givens()) {
            value.inspect(|it| writeln!(text, "        {name}={it},").unwrap_or(()));
        }
        text + "    )\n"
    }

    fn expectations(&self) -> Vec<(&'static str, Option<String>)> {
        let (run, failure) = (&self.run, self.run.failure.as_ref());
        let waits = self.finding.iter().flat_map(|it| &it.waits);
        let lines = match self.ending {
            Ending::Deadlock => Vec::from_iter(waits.filter_map(|it| Some(it.span?.line))),
            _ => Vec::from_iter(failure.and_then(|it| it.1)),
        };
        let said = |line: &u32| string(&format!("line {}", Said(*line)));
        let label = self.finding.map_or(Gil::Unknown, |it| it.gil);
        let varies = matches!(self.ending, Ending::Varies(_));
        let is_ordered = varies && self.world.output == Comparison::Ordered;
        let endless = "the script never ends, so it has no output to compare";
        let obstacle = words::obstacle(run).or((varies && self.is_endless).then(|| endless.into()));
        vec![
            ("threads", Some(list(&run.names, |it| string(it)))),
            ("exception", failure.map(|it| string(&it.0))),
            ("lines", (!lines.is_empty()).then(|| list(&lines, said))),
            ("other_plan", varies.then(|| "other_plan".into())),
            ("is_ordered", is_ordered.then(|| "True".into())),
            ("is_endless", self.is_endless.then(|| "True".into())),
            ("is_harness", self.world.harness.then(|| "True".into())),
            ("draws_values", self.draws_values().then(|| "True".into())),
            (
                "gil_note",
                words::gil_note(run, label).map(|it| string(&it)),
            ),
            ("obstacle", obstacle.map(|it| string(&it))),
        ]
    }

    fn givens(&self) -> Vec<(&'static str, Option<String>)> {
        let World {
            files,
            input,
            arguments,
            ..
        } = self.world;
        let masks = self.masks();
        let text = |it: &String| string(&masks.apply(it));
        let entries = files.iter().map(|(name, contents)| {
            let contents = match contents {
                Contents::Text(text) => block(&masks.apply(text)),
                Contents::Binary { base64 } => {
                    format!("__import__(\"base64\").b64decode({})", string(base64))
                }
            };
            format!("            {}: {contents},\n", string(name))
        });
        let entries = format!("{{\n{}        }}", entries.collect::<String>());
        let has_stand_ins = !stand_ins::needed(self.source, self.world).is_empty();
        vec![
            (
                "arguments",
                (!arguments.is_empty()).then(|| list(arguments, text)),
            ),
            ("input", (!input.is_empty()).then(|| text(input))),
            ("stand_ins", has_stand_ins.then(|| "STAND_INS".into())),
            ("files", (!files.is_empty()).then_some(entries)),
        ]
    }
}
