//! The hash functions under `hashlib`, which scripts use as a stand-in for real work.

pub(super) use _digests::module_def;

#[rustpython_vm::pymodule]
mod _digests {
    use rustpython_vm::builtins::{PyBytesRef, PyUtf8StrRef};
    use sha2::Digest;

    #[pyfunction]
    fn digest(name: PyUtf8StrRef, data: PyBytesRef) -> Option<Vec<u8>> {
        let data = data.as_bytes();
        Some(match name.as_str() {
            "md5" => md5::Md5::digest(data).to_vec(),
            "sha1" => sha1::Sha1::digest(data).to_vec(),
            "sha224" => sha2::Sha224::digest(data).to_vec(),
            "sha256" => sha2::Sha256::digest(data).to_vec(),
            "sha384" => sha2::Sha384::digest(data).to_vec(),
            "sha512" => sha2::Sha512::digest(data).to_vec(),
            _ => return None,
        })
    }
}
