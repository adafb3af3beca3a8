//! Names the library for the dynamic linker.

fn main() {
    let options = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Its threads and its signal handler outlive a `dlclose`.
        Ok("linux") => "-soname,libdesktop_tools.so.0,-z,nodelete",
        // An app finds it in its own bundle. dyld never unloads a library with thread-local data.
        Ok("macos") => "-install_name,@rpath/libdesktop_tools.dylib",
        _ => return,
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{options}");
}
