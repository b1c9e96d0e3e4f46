//! `math`, on the `pymath` crate.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "math")]
mod module {
    use pymath::math::{self, integer};
    use rustpython_vm::builtins::{PyBaseExceptionRef, PyInt, PyIntRef, PyModule};
    use rustpython_vm::function::{ArgIntoFloat, ArgIterable, OptionalArg, PosArgs};
    use rustpython_vm::{AsObject, FromArgs, Py, PyObjectRef, PyResult, VirtualMachine};

    type Unary = fn(f64) -> pymath::Result<f64>;
    type Binary = fn(f64, f64) -> pymath::Result<f64>;

    const WITHIN_ONE: &str = "a number in range from -1 up to 1";
    const FINITE: &str = "a finite input";
    const NO_POLE: &str = "a noninteger or positive integer";
    const POSITIVE: &str = "a positive input";

    /// Each with what it expects, in the words of CPython's error.
    const UNARY: &[(&str, Unary, &str)] = &[
        ("acos", math::acos, WITHIN_ONE),
        ("acosh", math::acosh, "argument value not less than 1"),
        ("asin", math::asin, WITHIN_ONE),
        ("asinh", math::asinh, FINITE),
        ("atan", math::atan, FINITE),
        ("atanh", math::atanh, "a number between -1 and 1"),
        ("cbrt", math::cbrt, FINITE),
        ("cos", math::cos, FINITE),
        ("cosh", math::cosh, FINITE),
        ("degrees", |x| Ok(math::degrees(x)), FINITE),
        ("erf", math::erf, FINITE),
        ("erfc", math::erfc, FINITE),
        ("exp", math::exp, FINITE),
        ("exp2", math::exp2, FINITE),
        ("expm1", math::expm1, FINITE),
        ("fabs", math::fabs, FINITE),
        ("gamma", math::gamma, NO_POLE),
        ("lgamma", math::lgamma, NO_POLE),
        ("log1p", math::log1p, "argument value > -1"),
        ("radians", |x| Ok(math::radians(x)), FINITE),
        ("sin", math::sin, FINITE),
        ("sinh", math::sinh, FINITE),
        ("sqrt", math::sqrt, "a nonnegative input"),
        ("tan", math::tan, FINITE),
        ("tanh", math::tanh, FINITE),
        ("ulp", |x| Ok(math::ulp(x)), FINITE),
    ];

    const BINARY: &[(&str, Binary)] = &[
        ("atan2", math::atan2),
        ("copysign", math::copysign),
        ("fmod", math::fmod),
        ("pow", math::pow),
        ("remainder", math::remainder),
    ];

    const CONSTANTS: &[(&str, f64)] = &[
        ("e", math::E),
        ("inf", math::INF),
        ("nan", math::NAN),
        ("pi", math::PI),
        ("tau", math::TAU),
    ];

    pub(crate) fn module_exec(vm: &VirtualMachine, module: &Py<PyModule>) -> PyResult<()> {
        __module_exec(vm, module);
        for &(name, value) in CONSTANTS {
            module.set_attr(name, vm.ctx.new_float(value), vm)?;
        }
        for &(name, function, expected) in UNARY {
            let call = move |x: ArgIntoFloat, vm: &VirtualMachine| {
                let x = x.into_float();
                function(x).map_err(|error| outside(error, expected, x, vm))
            };
            module.set_attr(name, vm.new_function(name, call), vm)?;
        }
        for &(name, function) in BINARY {
            let call = move |x: ArgIntoFloat, y: ArgIntoFloat, vm: &VirtualMachine| {
                function(x.into(), y.into()).map_err(|error| failure(error, vm))
            };
            module.set_attr(name, vm.new_function(name, call), vm)?;
        }
        Ok(())
    }

    fn failure(error: pymath::Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
        match error {
            pymath::Error::EDOM => vm.new_value_error("math domain error"),
            pymath::Error::ERANGE => vm.new_overflow_error("math range error"),
        }
    }

    fn outside(
        error: pymath::Error,
        expected: &str,
        got: f64,
        vm: &VirtualMachine,
    ) -> PyBaseExceptionRef {
        if error == pymath::Error::ERANGE {
            return failure(error, vm);
        }
        let got = rustpython_vm::literal::float::to_string(got);
        vm.new_value_error(format!("expected {expected}, got {got}"))
    }

    fn floats(values: &ArgIterable<ArgIntoFloat>, vm: &VirtualMachine) -> PyResult<Vec<f64>> {
        values
            .iter(vm)?
            .map(|value| Ok(value?.into_float()))
            .collect()
    }

    /// An integer may be too large for a float, so it has a function of its own.
    fn logarithm(
        x: &PyObjectRef,
        of_float: Unary,
        of_integer: fn(&Py<PyInt>) -> pymath::Result<f64>,
        vm: &VirtualMachine,
    ) -> PyResult<f64> {
        if let Some(integer) = x.downcast_ref::<PyInt>() {
            return of_integer(integer)
                .map_err(|_| vm.new_value_error(format!("expected {POSITIVE}")));
        }
        let x = x.try_float(vm)?.to_f64();
        of_float(x).map_err(|error| outside(error, POSITIVE, x, vm))
    }

    #[pyfunction]
    fn log(x: PyObjectRef, base: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult<f64> {
        let natural = |x| {
            logarithm(
                x,
                |x| math::log(x, None),
                |n| math::log_bigint(n.as_bigint(), None),
                vm,
            )
        };
        let numerator = natural(&x)?;
        let denominator = base.as_option().map_or(Ok(1.0), natural)?;
        if denominator == 0.0 {
            return Err(vm.new_zero_division_error("division by zero"));
        }
        Ok(numerator / denominator)
    }

    #[pyfunction]
    fn log2(x: PyObjectRef, vm: &VirtualMachine) -> PyResult<f64> {
        logarithm(&x, math::log2, |n| math::log2_bigint(n.as_bigint()), vm)
    }

    #[pyfunction]
    fn log10(x: PyObjectRef, vm: &VirtualMachine) -> PyResult<f64> {
        logarithm(&x, math::log10, |n| math::log10_bigint(n.as_bigint()), vm)
    }

    fn rounded(x: PyObjectRef, method: &'static str, vm: &VirtualMachine) -> PyResult {
        if x.class().has_attr(vm.ctx.intern_str(method)) {
            return vm.call_method(&x, method, ());
        }
        vm.call_method(x.try_float(vm)?.as_object(), method, ())
    }

    #[pyfunction]
    fn ceil(x: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        rounded(x, "__ceil__", vm)
    }

    #[pyfunction]
    fn floor(x: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        rounded(x, "__floor__", vm)
    }

    #[pyfunction]
    fn trunc(x: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        if !x.class().has_attr(vm.ctx.intern_str("__trunc__")) {
            let class = x.class().name();
            return Err(vm.new_type_error(format!("type {class} doesn't define __trunc__ method")));
        }
        vm.call_method(&x, "__trunc__", ())
    }

    #[pyfunction]
    fn isfinite(x: ArgIntoFloat) -> bool {
        x.into_float().is_finite()
    }

    #[pyfunction]
    fn isinf(x: ArgIntoFloat) -> bool {
        x.into_float().is_infinite()
    }

    #[pyfunction]
    fn isnan(x: ArgIntoFloat) -> bool {
        x.into_float().is_nan()
    }

    #[derive(FromArgs)]
    struct Closeness {
        #[pyarg(any)]
        a: ArgIntoFloat,
        #[pyarg(any)]
        b: ArgIntoFloat,
        #[pyarg(named, optional)]
        rel_tol: Option<ArgIntoFloat>,
        #[pyarg(named, optional)]
        abs_tol: Option<ArgIntoFloat>,
    }

    #[pyfunction]
    fn isclose(args: Closeness, vm: &VirtualMachine) -> PyResult<bool> {
        let (relative, absolute) = (args.rel_tol.map(f64::from), args.abs_tol.map(f64::from));
        math::isclose(args.a.into(), args.b.into(), relative, absolute)
            .map_err(|_| vm.new_value_error("tolerances must be non-negative"))
    }

    #[derive(FromArgs)]
    struct Neighbour {
        #[pyarg(positional)]
        x: ArgIntoFloat,
        #[pyarg(positional)]
        y: ArgIntoFloat,
        #[pyarg(named, optional)]
        steps: Option<u64>,
    }

    #[pyfunction]
    fn nextafter(args: Neighbour) -> f64 {
        math::nextafter(args.x.into(), args.y.into(), args.steps)
    }

    #[pyfunction]
    fn fma(
        x: ArgIntoFloat,
        y: ArgIntoFloat,
        z: ArgIntoFloat,
        vm: &VirtualMachine,
    ) -> PyResult<f64> {
        math::fma(x.into(), y.into(), z.into()).map_err(|error| failure(error, vm))
    }

    #[pyfunction]
    fn frexp(x: ArgIntoFloat) -> (f64, i32) {
        math::frexp(x.into())
    }

    #[pyfunction]
    fn modf(x: ArgIntoFloat) -> (f64, f64) {
        math::modf(x.into())
    }

    #[pyfunction]
    fn ldexp(x: ArgIntoFloat, exponent: PyIntRef, vm: &VirtualMachine) -> PyResult<f64> {
        math::ldexp_bigint(x.into(), exponent.as_bigint()).map_err(|error| failure(error, vm))
    }

    #[pyfunction]
    fn hypot(coordinates: PosArgs<ArgIntoFloat>) -> f64 {
        math::hypot(&ArgIntoFloat::vec_into_f64(coordinates.into_vec()))
    }

    #[pyfunction]
    fn dist(
        p: ArgIterable<ArgIntoFloat>,
        q: ArgIterable<ArgIntoFloat>,
        vm: &VirtualMachine,
    ) -> PyResult<f64> {
        let (p, q) = (floats(&p, vm)?, floats(&q, vm)?);
        if p.len() != q.len() {
            return Err(vm.new_value_error("both points must have the same number of dimensions"));
        }
        Ok(math::dist(&p, &q))
    }

    #[pyfunction]
    fn fsum(values: ArgIterable<ArgIntoFloat>, vm: &VirtualMachine) -> PyResult<f64> {
        math::fsum(floats(&values, vm)?).map_err(|error| match error {
            pymath::Error::EDOM => vm.new_value_error("-inf + inf in fsum"),
            pymath::Error::ERANGE => vm.new_overflow_error("intermediate overflow in fsum"),
        })
    }

    #[derive(FromArgs)]
    struct Factors {
        #[pyarg(positional)]
        values: ArgIterable,
        #[pyarg(named, optional)]
        start: OptionalArg<PyObjectRef>,
    }

    #[pyfunction]
    fn prod(args: Factors, vm: &VirtualMachine) -> PyResult {
        let start = args.start.unwrap_or_else(|| vm.ctx.new_int(1).into());
        args.values
            .iter(vm)?
            .try_fold(start, |product, value| vm._mul(&product, &*value?))
    }

    #[pyfunction]
    fn sumprod(p: ArgIterable, q: ArgIterable, vm: &VirtualMachine) -> PyResult {
        let p: Vec<_> = p.iter(vm)?.collect::<PyResult<_>>()?;
        let q: Vec<_> = q.iter(vm)?.collect::<PyResult<_>>()?;
        if p.len() != q.len() {
            return Err(vm.new_value_error("Inputs are not the same length"));
        }
        let zero: PyObjectRef = vm.ctx.new_int(0).into();
        p.iter()
            .zip(&q)
            .try_fold(zero, |sum, (a, b)| vm._add(&sum, &*vm._mul(a, b)?))
    }

    fn integers(values: PosArgs, vm: &VirtualMachine) -> PyResult<Vec<PyIntRef>> {
        values
            .into_iter()
            .map(|value| value.try_index(vm))
            .collect()
    }

    #[pyfunction]
    fn gcd(values: PosArgs, vm: &VirtualMachine) -> PyResult<PyIntRef> {
        let values = integers(values, vm)?;
        let values: Vec<_> = values.iter().map(|value| value.as_bigint()).collect();
        Ok(vm.ctx.new_bigint(&integer::gcd(&values)))
    }

    #[pyfunction]
    fn lcm(values: PosArgs, vm: &VirtualMachine) -> PyResult<PyIntRef> {
        let values = integers(values, vm)?;
        let values: Vec<_> = values.iter().map(|value| value.as_bigint()).collect();
        Ok(vm.ctx.new_bigint(&integer::lcm(&values)))
    }

    #[pyfunction]
    fn isqrt(n: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyIntRef> {
        integer::isqrt(n.try_index(vm)?.as_bigint())
            .map(|root| vm.ctx.new_bigint(&root))
            .map_err(|_| vm.new_value_error("isqrt() argument must be nonnegative"))
    }

    fn count(value: &PyObjectRef, if_negative: &str, vm: &VirtualMachine) -> PyResult<i64> {
        match value.try_index(vm)?.try_to_primitive(vm)? {
            ..0 => Err(vm.new_value_error(if_negative.to_owned())),
            count => Ok(count),
        }
    }

    #[pyfunction]
    fn factorial(n: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyIntRef> {
        let n = count(&n, "factorial() not defined for negative values", vm)?;
        let product = integer::factorial(n).map_err(|error| failure(error, vm))?;
        Ok(vm.ctx.new_bigint(&product.into()))
    }

    const NEGATIVE_N: &str = "n must be a non-negative integer";
    const NEGATIVE_K: &str = "k must be a non-negative integer";

    #[pyfunction]
    fn comb(n: PyObjectRef, k: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyIntRef> {
        let (n, k) = (count(&n, NEGATIVE_N, vm)?, count(&k, NEGATIVE_K, vm)?);
        let ways = integer::comb(n, k).map_err(|error| failure(error, vm))?;
        Ok(vm.ctx.new_bigint(&ways.into()))
    }

    #[pyfunction]
    fn perm(
        n: PyObjectRef,
        k: OptionalArg<Option<PyObjectRef>>,
        vm: &VirtualMachine,
    ) -> PyResult<PyIntRef> {
        let n = count(&n, NEGATIVE_N, vm)?;
        let k = k.flatten().map(|k| count(&k, NEGATIVE_K, vm)).transpose()?;
        let ways = integer::perm(n, k).map_err(|error| failure(error, vm))?;
        Ok(vm.ctx.new_bigint(&ways.into()))
    }
}
