//! Names the library for the dynamic linker.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Its threads and its signal handler outlive a `dlclose`.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libdesktop_tools.so.0,-z,nodelete");
    }
}
