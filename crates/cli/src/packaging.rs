//! The subcommands that carry Photofinish into other places: docs, a static host, and Python.

mod embed;
mod mdbook;
mod render;
mod serve;
mod site;
mod snippet;
mod store;

use std::process::ExitCode;

use crate::terminal;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Serve the playground on this machine
    Serve(serve::Arguments),
    /// Copy the playground into a folder, for a static host
    Site(site::Arguments),
    /// Check a script, and print it as HTML with its explanation
    Embed(Box<embed::Arguments>),
    /// Act as an mdBook preprocessor
    Mdbook(mdbook::Arguments),
    /// Lays out a report for the Python package. Not for use by hand.
    #[command(hide = true)]
    Render,
    /// Answers requests ahead of time, for the site. Not for use by hand.
    #[command(hide = true)]
    Store,
}

pub fn run(command: &Command) -> ExitCode {
    let ran = match command {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Site(arguments) => site::run(arguments),
        Command::Embed(arguments) => embed::run(arguments),
        Command::Mdbook(arguments) => mdbook::run(arguments),
        Command::Render => render::run(),
        Command::Store => store::run(),
    };
    ran.unwrap_or_else(|message| {
        terminal::complain(&message);
        ExitCode::from(crate::ERROR)
    })
}
