//! The `tiltyard` command, with the standard rules.

fn main() -> std::process::ExitCode {
    tiltyard::cli::main(tiltyard::Rules::standard())
}
