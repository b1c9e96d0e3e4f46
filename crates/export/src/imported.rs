//! What a script and its modules import, as far as their text shows.

use photofinish_report::world::World;
use photofinish_syntax::imports::imports;

pub struct Imported(Vec<String>);

impl Imported {
    pub fn by(source: &str, world: &World) -> Self {
        let texts = world.modules().map(|(_, text)| text).chain([source]);
        let mut names = Vec::new();
        for import in texts.flat_map(|text| imports(text).all) {
            names.extend((import.names.iter()).map(|name| format!("{}.{name}", import.module)));
            names.push(import.module);
        }
        Self(names)
    }

    /// That module, or anything in it.
    pub fn has(&self, module: &str) -> bool {
        let mut rests = self.0.iter().filter_map(|name| name.strip_prefix(module));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}
