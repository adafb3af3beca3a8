//! The window list. The window server knows where windows are, and each app what they are.

mod ax_windows;
mod covers;
mod join;
mod surfaces;

pub use ax_windows::AxWindowCache;
pub use covers::covers;
pub use join::{JoinContext, SurfaceOwner, join};
pub use surfaces::Surface;
