//! MT19937, seeded as CPython seeds it, so that `random.seed(n)` gives the values it does there.

pub(super) use _mersenne::module_def;

/// All that its later values follow from, if it is one of these generators.
pub fn state_of(object: &rustpython_vm::PyObject) -> Option<impl std::hash::Hash> {
    Some(
        object
            .downcast_ref::<_mersenne::Twister>()?
            .0
            .lock()
            .clone(),
    )
}

const WORDS: usize = 624;
const OFFSET: usize = 397;

#[derive(Debug, Clone, Hash)]
struct State {
    words: [u32; WORDS],
    next: usize,
}

impl State {
    fn seeded(key: &[u32]) -> Self {
        let spread = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
        let mut words = [19_650_218; WORDS];
        for at in 1..WORDS {
            words[at] = spread(words[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        let mut at = 1;
        let mut stir = |factor: u32, addend: &dyn Fn(u32) -> u32| {
            words[at] = (words[at] ^ spread(words[at - 1], factor)).wrapping_add(addend(at as u32));
            at += 1;
            if at == WORDS {
                words[0] = words[WORDS - 1];
                at = 1;
            }
        };
        for (index, word) in key.iter().enumerate().cycle().take(WORDS.max(key.len())) {
            stir(1_664_525, &|_| word.wrapping_add(index as u32));
        }
        for _ in 1..WORDS {
            stir(1_566_083_941, &u32::wrapping_neg);
        }
        words[0] = 0x8000_0000;
        Self { words, next: WORDS }
    }

    fn word(&mut self) -> u32 {
        if self.next == WORDS {
            self.twist();
        }
        let mut word = self.words[self.next];
        self.next += 1;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }

    fn twist(&mut self) {
        let words = &mut self.words;
        for at in 0..WORDS {
            let joined = (words[at] & 0x8000_0000) | (words[(at + 1) % WORDS] & 0x7fff_ffff);
            words[at] = words[(at + OFFSET) % WORDS] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_b0df);
        }
        self.next = 0;
    }
}

#[rustpython_vm::pymodule]
mod _mersenne {
    use rustpython_vm::common::lock::PyMutex;
    use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

    use super::{State, WORDS};

    #[pyattr]
    #[pyclass(name = "Twister")]
    #[derive(Debug, PyPayload)]
    pub(super) struct Twister(pub(super) PyMutex<State>);

    #[pyclass]
    impl Twister {
        #[pymethod]
        fn word(zelf: &Py<Self>) -> u32 {
            zelf.0.lock().word()
        }

        #[pymethod]
        fn random(zelf: &Py<Self>) -> f64 {
            let mut state = zelf.0.lock();
            let (high, low) = (state.word() >> 5, state.word() >> 6);
            ((u64::from(high) << 26) | u64::from(low)) as f64 / (1_u64 << 53) as f64
        }

        /// The words, then the position among them.
        #[pymethod]
        fn state(zelf: &Py<Self>, vm: &VirtualMachine) -> Vec<PyObjectRef> {
            let state = zelf.0.lock();
            let numbers = state.words.into_iter().chain([state.next as u32]);
            numbers
                .map(|number| vm.ctx.new_int(number).into())
                .collect()
        }
    }

    #[pyfunction]
    fn seeded(key: Vec<u32>) -> Twister {
        Twister(PyMutex::new(State::seeded(&key)))
    }

    #[pyfunction]
    fn restored(state: Vec<u32>, vm: &VirtualMachine) -> PyResult<Twister> {
        match state.split_first_chunk::<WORDS>() {
            Some((&words, &[next])) if next as usize <= WORDS => Ok(Twister(PyMutex::new(State {
                words,
                next: next as usize,
            }))),
            Some((_, [_])) => Err(vm.new_value_error("invalid state")),
            _ => Err(vm.new_value_error("state vector is the wrong size")),
        }
    }
}
