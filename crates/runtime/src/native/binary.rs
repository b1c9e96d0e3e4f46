//! The conversions under `struct` and `binascii`. None of them keeps any state.

pub(super) use _binary::module_def;

#[rustpython_vm::pymodule]
mod _binary {
    use base64::Engine;
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
    use rustpython_vm::buffer::{FormatSpec, struct_error_type};
    use rustpython_vm::builtins::{PyBytesRef, PyTupleRef, PyTypeRef};
    use rustpython_vm::{PyResult, VirtualMachine};

    /// CPython has rules of its own for padding, which `binascii` applies.
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );

    #[pyattr(name = "StructError")]
    fn struct_error(vm: &VirtualMachine) -> PyTypeRef {
        struct_error_type(vm).to_owned()
    }

    #[pyfunction]
    fn measure(format: PyBytesRef, vm: &VirtualMachine) -> PyResult<(usize, usize)> {
        FormatSpec::parse(format.as_bytes(), vm).map(|spec| (spec.size, spec.arg_count))
    }

    #[pyfunction]
    fn pack(format: PyBytesRef, values: PyTupleRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        FormatSpec::parse(format.as_bytes(), vm)?.pack(values.as_slice().to_vec(), vm)
    }

    #[pyfunction]
    fn unpack(format: PyBytesRef, data: PyBytesRef, vm: &VirtualMachine) -> PyResult<PyTupleRef> {
        FormatSpec::parse(format.as_bytes(), vm)?.unpack(data.as_bytes(), vm)
    }

    #[pyfunction]
    fn to_base64(data: PyBytesRef) -> Vec<u8> {
        BASE64.encode(data.as_bytes()).into_bytes()
    }

    #[pyfunction]
    fn from_base64(digits: PyBytesRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        let decoded = BASE64.decode(digits.as_bytes());
        decoded.map_err(|error| vm.new_value_error(error.to_string()))
    }

    #[pyfunction]
    fn crc32(data: PyBytesRef, start: u32) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(start);
        hasher.update(data.as_bytes());
        hasher.finalize()
    }
}
