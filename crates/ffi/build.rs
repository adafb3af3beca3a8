//! Names the library for the dynamic linker.

fn main() {
    let options: &[&str] = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Its threads and its signal handler outlive a `dlclose`.
        Ok("linux") => &["-Wl,-soname,libdesktop_tools.so.0,-z,nodelete"],
        // An app finds it in its own bundle. dyld never unloads a library with thread-local data.
        // Both clang and a bare linker take the option in this form.
        Ok("macos") => &["-install_name", "@rpath/libdesktop_tools.dylib"],
        _ => return,
    };
    options.iter().for_each(|option| println!("cargo::rustc-link-arg-cdylib={option}"));
}
