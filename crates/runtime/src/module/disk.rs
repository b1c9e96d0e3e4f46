//! `_disk`: the file system in memory, as the runtime's own Python sees it. Its stub file says what
//! each function does.

pub(super) use _disk::module_def as definition;

#[rustpython_vm::pymodule]
mod _disk {
    use rustpython_vm::builtins::{PyBytesRef, PyUtf8StrRef};
    use rustpython_vm::convert::ToPyObject;
    use rustpython_vm::function::Either;
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    use crate::disk::{Descriptor, Errno, SystemCall, Target};
    use crate::mode::{self, Mode};
    use crate::module::voice::voice;
    use crate::{files, run, survey, switching};

    type Path = PyUtf8StrRef;
    type PathOrOpen = Either<Path, Descriptor>;

    fn target(given: &PathOrOpen) -> Target<'_> {
        match given {
            Either::A(path) => Target::Path(path.as_str()),
            Either::B(descriptor) => Target::Open(*descriptor),
        }
    }

    /// As the kernel does, it gives an error as a negative number.
    fn answer<R: ToPyObject>(
        vm: &VirtualMachine,
        calling: impl FnOnce(&mut SystemCall<'_>) -> Result<R, Errno>,
    ) -> PyResult {
        match files::call(vm, calling) {
            Ok(result) => Ok(result.to_pyobject(vm)),
            Err(Errno::NoSpace) => Err(switching::run_over(vm)),
            Err(errno) => Ok((-(errno as i32)).to_pyobject(vm)),
        }
    }

    fn note_names(data: &[u8], vm: &VirtualMachine) {
        if let (true, Ok(text)) = (run::with(|run| run.concurrent()), str::from_utf8(data)) {
            let voice = voice(vm);
            run::with(|run| run.note_names(text, voice));
        }
    }

    #[pyfunction]
    fn step(vm: &VirtualMachine) -> PyResult<()> {
        files::look_for_dropped();
        step_in_memory(vm)
    }

    #[pyfunction]
    fn step_in_memory(vm: &VirtualMachine) -> PyResult<()> {
        survey::in_method("disk", Vec::new, || switching::library_step(vm))?;
        run::with(|run| {
            run.step.coarse |= mode::get() == Mode::Atomic && !run.alone();
            run.thread().pass_gil_check();
        });
        Ok(())
    }

    #[pyfunction]
    fn kind(of: PathOrOpen, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.kind(target(&of)))
    }

    #[pyfunction]
    fn status(of: PathOrOpen, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.status(target(&of)))
    }

    #[pyfunction]
    fn set_permissions(of: PathOrOpen, mode: u32, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.set_permissions(target(&of), mode))
    }

    #[pyfunction]
    fn set_time(of: PathOrOpen, time: Option<i64>, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.set_time(target(&of), time))
    }

    #[pyfunction]
    fn make_folder(path: Path, mode: u32, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.make_folder(path.as_str(), mode))
    }

    #[pyfunction]
    fn remove(path: Path, is_folder: bool, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.remove(path.as_str(), is_folder))
    }

    #[pyfunction]
    fn rename(old: Path, new: Path, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.rename(old.as_str(), new.as_str()))
    }

    #[pyfunction]
    fn link(old: Path, new: Path, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.link(old.as_str(), new.as_str()))
    }

    #[pyfunction]
    fn listing(path: Path, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| {
            let inside = call.list(path.as_str())?.into_iter();
            let pairs = inside.map(|(name, kind)| (name.to_string(), kind).to_pyobject(vm));
            Ok(pairs.collect::<Vec<PyObjectRef>>())
        })
    }

    #[pyfunction]
    fn working_folder(vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| Ok(call.working_folder()))
    }

    #[pyfunction]
    fn change_folder(path: Path, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.change_folder(path.as_str()))
    }

    #[pyfunction]
    fn temporary_name(vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| Ok(call.temporary_name()))
    }

    #[pyfunction]
    fn open(path: Path, flags: u32, mode: u32, vm: &VirtualMachine) -> PyResult {
        note_names(path.as_str().as_bytes(), vm);
        let birth = run::with(|run| run.thread().next_id());
        answer(vm, |call| call.open(path.as_str(), flags, mode, birth))
    }

    #[pyfunction]
    fn read(from: Descriptor, most: usize, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.read(from, most))
    }

    #[pyfunction]
    fn write(to: Descriptor, data: PyBytesRef, vm: &VirtualMachine) -> PyResult {
        note_names(data.as_bytes(), vm);
        answer(vm, |call| call.write(to, data.as_bytes()))
    }

    #[pyfunction]
    fn seek(within: Descriptor, by: i64, whence: u8, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.seek(within, by, whence))
    }

    #[pyfunction]
    fn truncate(file: Descriptor, size: u64, vm: &VirtualMachine) -> PyResult {
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        answer(vm, |call| call.truncate(file, size))
    }

    #[pyfunction]
    fn close(file: Descriptor, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.close(file))
    }

    #[pyfunction]
    fn is_open(file: Descriptor, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| Ok(call.is_open(file)))
    }

    #[pyfunction]
    fn buffer(
        file: Descriptor,
        data: PyBytesRef,
        is_text: bool,
        capacity: usize,
        vm: &VirtualMachine,
    ) -> PyResult {
        note_names(data.as_bytes(), vm);
        answer(vm, |it| it.buffer(file, data.as_bytes(), is_text, capacity))
    }

    #[pyfunction]
    fn flush(file: Descriptor, capacity: usize, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.flush(file, capacity))
    }

    #[pyfunction]
    fn waiting(file: Descriptor, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.waiting(file))
    }

    #[pyfunction]
    fn ahead(file: Descriptor, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.ahead(file))
    }

    #[pyfunction]
    fn set_ahead(file: Descriptor, data: PyBytesRef, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.set_ahead(file, data.as_bytes()))
    }

    #[pyfunction]
    fn hold(file: Descriptor, vm: &VirtualMachine) -> PyResult {
        answer(vm, |call| call.hold(file))
    }

    #[pyfunction]
    fn let_go(file: Descriptor) {
        if run::with(|run| run.ending.is_none() && run.disk().is_some()) {
            files::let_go(file);
        }
    }

    #[pyfunction]
    fn never_found(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        run::with(|run| {
            let paths = run.disk().into_iter().flat_map(|disk| disk.never_found());
            paths.map(|path| vm.ctx.new_str(path).into()).collect()
        })
    }

    #[pyfunction]
    fn suspect_missing(message: PyUtf8StrRef, paths: Vec<Path>) {
        let paths = paths.iter().map(|path| path.as_str().to_owned()).collect();
        run::with(|run| run.suspect_missing(message.as_str(), paths));
    }
}
