//! The modules that a script has here and not on CPython, for those scripts that import them.

use photofinish_report::world::World;

use crate::imported::Imported;

/// Before Python 3.14, annotations would be evaluated.
macro_rules! carried {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, concat!(
            "from __future__ import annotations\n",
            include_str!(concat!($folder, $name))
        ))),*]
    };
}

const EXPLORE: &[(&str, &str)] = &carried!("../python/stand_ins/": "photofinish.py");
const URLLIB: &[(&str, &str)] = &carried!("../python/stand_ins/": "_urllib.py");
const REPLIES: &[(&str, &str)] = &carried!("../python/stand_ins/": "_replies.py");
const RULES: &[(&str, &str)] = &carried!("../../runtime/python/lib/": "_reply_rules.py");
const REQUESTS: &[(&str, &str)] = &carried!("../../runtime/python/lib/":
    "requests/__init__.py" "requests/adapters.py" "requests/auth.py" "requests/exceptions.py"
    "requests/models.py" "requests/sessions.py" "requests/structures.py");

/// Each with its path.
pub fn needed<'a>(source: &str, world: &'a World) -> Vec<(&'static str, &'a str)> {
    let imported = Imported::by(source, world);
    let (has_requests, has_urllib) = (imported.has("requests"), imported.has("urllib.request"));
    let replies = match world.replies.trim() {
        "" => "[]",
        _ => &world.replies,
    };
    let groups = [
        (imported.has("photofinish"), EXPLORE),
        (has_requests || has_urllib, &[("replies.json", replies)]),
        (has_requests || has_urllib, REPLIES),
        (has_requests || has_urllib, RULES),
        (has_urllib, URLLIB),
        (has_requests, REQUESTS),
    ];
    let wanted = groups.into_iter().filter(|it| it.0);
    wanted.flat_map(|it| it.1.to_vec()).collect()
}
