//! Replaces the C library's elementary functions with those that the WebAssembly build has.
//!
//! The two differ in the last bit for some arguments, which would keep a recipe from the page or
//! the library from giving the same bytes here. `f64::ln` and the like link to these names.

macro_rules! define_with_libm {
    ($($name:ident($($argument:ident),+): $float:ty;)+) => {$(
        // SAFETY: it has the signature and the meaning of the C function that it replaces.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),+) -> $float {
            libm::$name($($argument),+)
        }
    )+};
}

define_with_libm! {
    exp(x): f64;
    expf(x): f32;
    log(x): f64;
    logf(x): f32;
    log1p(x): f64;
    log1pf(x): f32;
    pow(x, y): f64;
    powf(x, y): f32;
    sin(x): f64;
    tan(x): f64;
}
