//! The overview that `--help` prints, with the commands grouped by the question that they answer.

use clap::Command;
use clap::builder::Styles;

/// A command that is in no group is shown under [`OTHERS`].
const GROUPS: [(&str, &[&str]); 6] = [
    ("Where do I start?", &["new", "list", "show", "import", "check"]),
    ("What happens in a fight?", &["run", "play", "page"]),
    ("How often does each side win?", &["sim", "odds", "roll", "tactics", "merge"]),
    ("Who is strongest?", &["tournament", "matchups"]),
    ("What should I change?", &["weights", "sweep", "tune", "balance"]),
    ("Did a change break anything?", &["compare", "test"]),
];

const OTHERS: &str = "How do I set up my editor and shell?";

/// Clap has only one heading for all commands, so they are written into its template.
pub(super) fn grouped(program: Command) -> Command {
    let all = || program.get_subcommands().map(Command::get_name);
    let others: Vec<_> =
        all().filter(|name| !GROUPS.iter().any(|group| group.1.contains(name))).collect();
    let (width, header) = (all().map(str::len).max().unwrap_or(0), *Styles::styled().get_header());

    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (question, names) in GROUPS.into_iter().chain([(OTHERS, &others[..])]) {
        template += &format!("{header}{question}{header:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, bold) = (command.get_name(), *Styles::styled().get_literal());
            let about = command.get_about().cloned().unwrap_or_default();
            template += &format!("  {bold}{name:width$}{bold:#}  {about}\n");
        }
        template += "\n";
    }
    template += &format!("{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}
