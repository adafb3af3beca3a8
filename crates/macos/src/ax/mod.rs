//! Reading and operating controls through the Accessibility API.

pub(crate) mod attrs;
mod describe;
mod element;
mod error;
pub(crate) mod menus;
mod panels;
mod reader;
mod registry;
mod roles;
mod tables;
pub(crate) mod text;
mod walk;
pub(crate) mod web;

pub use element::{AxElement, RemoteElement};
pub use error::AxError;
pub(crate) use reader::{Control, Reader};
pub(crate) use registry::Registry;
