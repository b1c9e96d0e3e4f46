//! JSON in the browser's storage, which may be forbidden, full or damaged. Keys carry a version.

use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

/// No value that the page writes and could check is longer.
pub const MAX_BYTES: usize = 2_000_000;

pub struct Damaged;
pub struct Refused;

pub fn local() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

pub fn session() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}

pub fn read<T: DeserializeOwned>(key: &str) -> Result<Option<T>, Damaged> {
    let Some(text) = local().and_then(|storage| storage.get_item(key).ok()?) else {
        return Ok(None);
    };
    if text.len() > MAX_BYTES {
        return Err(Damaged);
    }
    serde_json::from_str(&text).map_err(|_| Damaged)
}

pub fn write(key: &str, value: &impl Serialize) -> Result<(), Refused> {
    let text = serde_json::to_string(value)
        .ok()
        .filter(|text| text.len() <= MAX_BYTES);
    local()
        .ok_or(Refused)?
        .set_item(key, &text.ok_or(Refused)?)
        .map_err(|_| Refused)
}

pub fn remove(key: &str) {
    if let Some(storage) = local() {
        storage.remove_item(key).ok();
    }
}

pub fn keys(prefix: &str) -> Vec<String> {
    let Some(storage) = local() else {
        return Vec::new();
    };
    let all = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    all.filter(|key| key.starts_with(prefix)).collect()
}

/// One that no other tab will come to.
pub fn new_key(prefix: &str) -> String {
    let (now, chance) = (js_sys::Date::now(), js_sys::Math::random());
    format!("{prefix}{}-{}", now as u64, (chance * 1e9) as u32)
}

/// Keys, with what they held.
#[derive(Clone, PartialEq)]
pub struct Removed(Vec<(String, String)>);

pub fn remove_all(keys: impl IntoIterator<Item = String>) -> Removed {
    let take = |key: String| {
        let text = local()?.get_item(&key).ok()??;
        remove(&key);
        Some((key, text))
    };
    Removed(keys.into_iter().filter_map(take).collect())
}

impl Removed {
    pub fn put_back(&self) -> Result<(), Refused> {
        let storage = local().ok_or(Refused)?;
        (self.0.iter()).try_for_each(|(key, text)| storage.set_item(key, text).map_err(|_| Refused))
    }
}
