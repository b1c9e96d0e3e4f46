//! How a script spells a name from the library, in the style of its own imports.

use ruff_python_ast::helpers::is_docstring_stmt;
use ruff_python_ast::{Alias, Stmt};
use ruff_text_size::Ranged;

use crate::draft::Draft;
use crate::script::{Script, extent};

/// `after` without each import that `before` needed and it does not.
pub fn without_unused(before: &Script<'_>, after: &Script<'_>) -> String {
    let mut draft = Draft::new(after);
    let is_spare = |alias: &Alias| {
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        before.mentions(extent(before.body), name) && !after.mentions(extent(after.body), name)
    };
    for statement in after.body {
        let names = match statement {
            Stmt::Import(it) => &it.names[..],
            Stmt::ImportFrom(it) => &it.names,
            _ => continue,
        };
        let Some(at) = names.iter().position(is_spare) else {
            continue;
        };
        (draft.remove_item(names, at)).or_else(|| draft.remove(statement));
    }
    draft.finish()
}

impl Draft<'_> {
    /// `threading.Lock` or `Lock`. If nothing imports it yet, this draft now does.
    pub fn import(&mut self, module: &str, name: &str) -> Option<String> {
        let body = self.script.body;
        let is_from = |it: &&ruff_python_ast::StmtImportFrom| {
            it.level == 0 && it.module.as_ref().is_some_and(|from| from == module)
        };
        let froms = body
            .iter()
            .filter_map(Stmt::as_import_from_stmt)
            .filter(is_from);
        let mut listed = froms.clone().flat_map(|it| &it.names);
        if let Some(alias) = listed.find(|it| it.name == *name || it.name == *"*") {
            return Some(alias.asname.as_deref().unwrap_or(name).into());
        }
        let imports = body.iter().filter_map(Stmt::as_import_stmt);
        if let Some(alias) = imports
            .flat_map(|it| &it.names)
            .find(|it| it.name == *module)
        {
            return Some(format!(
                "{}.{name}",
                alias.asname.as_deref().unwrap_or(module)
            ));
        }
        if let Some(from) = froms.clone().next()
            && self.script.fresh_name(&[name]) == name
        {
            match from.names.iter().find(|it| it.name.as_str() > name) {
                Some(later) => self.insert(later.start(), format!("{name}, ")),
                None => self.insert(from.names.last()?.end(), format!(", {name}")),
            }
            return Some(name.into());
        }
        (self.script.fresh_name(&[module]) == module).then_some(())?;
        self.add_import(module)?;
        Some(format!("{module}.{name}"))
    }

    /// In alphabetical order, and before any `from`.
    fn add_import(&mut self, module: &str) -> Option<()> {
        let (body, line) = (self.script.body, format!("import {module}"));
        let is_preamble = |it: &Stmt| {
            let from = it.as_import_from_stmt().and_then(|it| it.module.as_deref());
            is_docstring_stmt(it) || from == Some("__future__")
        };
        let code = &body[body.iter().position(|it| !is_preamble(it))?..];
        let is_earlier =
            |it: &&Stmt| (it.as_import_stmt()).is_some_and(|it| it.names[0].name.as_str() < module);
        match (code.iter().take_while(is_earlier).last(), &code[0]) {
            (Some(earlier), _) => self.put_after(earlier, &line),
            (None, first @ (Stmt::Import(_) | Stmt::ImportFrom(_))) => {
                self.put_before(first, &line)
            }
            (None, first) => self.put_before(first, &format!("{line}\n")),
        }
    }
}
