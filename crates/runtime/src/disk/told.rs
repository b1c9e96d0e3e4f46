//! What a call says of itself for a story. Nothing is said unless the run is being recorded.

use photofinish_program::ObjectId;
use photofinish_report::recording::{Call, Op, Value, ValueKind};

use super::cells::object_for;
use super::{Descriptor, NodeId, SystemCall, shown};

/// Characters of a file's contents. Those of a longer one are taken from both its ends.
const LONGEST: usize = 48;
const MOST_NAMES: usize = 6;

pub struct Told {
    pub op: Op,
    pub call: Call,
    /// The stream, or else the folder that the file is in or that was listed.
    pub object: ObjectId,
    /// Empty for a stream that has been closed.
    pub name: String,
    /// What is there afterwards.
    pub value: Option<Value>,
    pub failed: bool,
}

impl SystemCall<'_> {
    pub(super) fn tell(&mut self, op: Op, call: Call, path: &str, node: Option<NodeId>) {
        if !self.caller.is_recorded {
            return;
        }
        let folder = &path[..path.rfind('/').unwrap_or(0)];
        let name = self.name_of(path);
        let (folder, name, value) = match node {
            Some(node) if call == Call::ListFolder => {
                let name = format!("{}/", name.trim_end_matches('/'));
                (path, name, self.listing(node))
            }
            // These learn nothing of what it holds.
            Some(node) if matches!(call, Call::Open | Call::Stat) && !self.disk.is_folder(node) => {
                (folder, name, Value::new("a file", ValueKind::Opaque))
            }
            _ => (folder, name, self.description(node)),
        };
        self.trace.told.push(Told {
            op,
            call,
            object: object_for(folder),
            name,
            value: Some(value),
            failed: false,
        });
    }

    pub(super) fn tell_failure(&mut self, op: Op, call: Call, path: &str, node: Option<NodeId>) {
        // To find that nothing is there is an answer.
        let failed = !matches!(call, Call::Stat | Call::Lookup);
        self.tell(op, call, path, node);
        if let Some(told) = self.trace.told.last_mut() {
            told.failed = failed;
        }
    }

    pub(super) fn tell_of_node(&mut self, op: Op, call: Call, node: NodeId) {
        let path = self.disk.node(node).path.clone();
        self.tell(op, call, &path, Some(node));
    }

    /// With no `node`, the stream is closed, and the call fails.
    pub(super) fn tell_of_stream(
        &mut self,
        call: Call,
        descriptor: Descriptor,
        node: Option<NodeId>,
        data: &[u8],
    ) {
        if self.caller.is_recorded {
            let name = node.map(|node| self.name_of(&self.disk.nodes[&node].path));
            self.trace.told.push(Told {
                op: Op::Write,
                value: (!data.is_empty()).then(|| literal(data)),
                call,
                object: object_for(descriptor),
                failed: name.is_none(),
                name: name.unwrap_or_default(),
            });
        }
    }

    pub(super) fn tell_of_working_folder(&mut self) {
        if self.caller.is_recorded {
            let path = shown(&self.disk.working_folder);
            self.trace.told.push(Told {
                op: Op::Write,
                call: Call::ChangeFolder,
                object: object_for(()),
                name: "the working folder".to_owned(),
                value: Some(Value::new(path, ValueKind::Other)),
                failed: false,
            });
        }
    }

    /// The way to a temporary folder is long, and tells the reader nothing.
    fn name_of(&self, path: &str) -> String {
        let names = self.disk.temporary_names.iter();
        let inside = names.filter_map(|name| Some(path.split_once(name)?.1.split_once('/')?.1));
        match inside.min_by_key(|rest| rest.len()) {
            Some(rest) => format!("…/{rest}"),
            None => shown(path).to_owned(),
        }
    }

    fn description(&self, node: Option<NodeId>) -> Value {
        match node {
            None => Value::new("not there", ValueKind::None),
            Some(node) if self.disk.is_folder(node) => Value::new("a folder", ValueKind::Other),
            Some(node) => literal(self.disk.contents(node)),
        }
    }

    fn listing(&self, folder: NodeId) -> Value {
        let inside = self.disk.children(folder).take(MOST_NAMES + 1);
        let mut names: Vec<_> = inside.map(|(name, _)| quoted(name)).collect();
        if let Some(last) = names.get_mut(MOST_NAMES) {
            *last = "…".to_owned();
        }
        let kind = match names.is_empty() {
            true => ValueKind::EmptyContainer,
            false => ValueKind::Other,
        };
        Value::new(format!("[{}]", names.join(", ")), kind)
    }
}

fn literal(data: &[u8]) -> Value {
    let ends = LONGEST / 2;
    let text = match str::from_utf8(data) {
        Ok("") => return Value::new("''", ValueKind::EmptyText),
        Ok(text) if text.chars().nth(LONGEST).is_none() => quoted(text),
        Ok(text) => {
            let (head, tail) = (
                text.char_indices().nth(ends),
                text.char_indices().nth_back(ends),
            );
            let [head, tail] = [head, tail].map(|found| found.map_or(0, |(at, _)| at));
            quoted(&format!("{}…{}", &text[..head], &text[tail..]))
        }
        Err(_) if data.len() <= ends => format!("b'{}'", data.escape_ascii()),
        Err(_) => format!("<{} bytes>", data.len()),
    };
    Value::new(text, ValueKind::Other)
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    });
    format!("'{}'", escaped.collect::<String>())
}
