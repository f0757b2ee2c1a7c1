//! The engine, tested through its public interface.

mod first_release;
mod formats;
