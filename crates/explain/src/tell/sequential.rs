//! What to say of a script in which nothing concurrent ran.

use photofinish_report::Sequential;
use photofinish_report::source::Uncalled;

pub fn sequential(uncalled: &[Uncalled]) -> Sequential {
    let name = |function: &Uncalled| match &function.class {
        Some(class) if function.class_ran => format!("{class}.{}", function.name),
        Some(class) => class.clone(),
        None => function.name.clone(),
    };
    let mut names: Vec<String> = uncalled.iter().map(name).collect();
    names.dedup();
    Sequential {
        uncalled: names,
        driver: uncalled.first().map(driver),
    }
}

fn driver(function: &Uncalled) -> String {
    let placeholders = |names: &[String]| names.join(", ");
    let (making, target) = match &function.class {
        Some(class) => (
            format!(
                "shared = {class}({})\n",
                placeholders(&function.class_parameters)
            ),
            format!("shared.{}", function.name),
        ),
        None => (String::new(), function.name.clone()),
    };
    let arguments = placeholders(&function.parameters);
    if function.is_async {
        let call = format!("{target}({arguments})");
        return format!(
            "import asyncio\n{making}async def both():\n    await asyncio.gather({call}, {call})\n\
             asyncio.run(both())"
        );
    }
    let arguments = if arguments.is_empty() {
        arguments
    } else {
        format!(", args=[{arguments}]")
    };
    format!(
        "import threading\n{making}for _ in range(2):\n    \
         threading.Thread(target={target}{arguments}).start()"
    )
}
