//! What `photofinish.explore` says of a broken invariant.

use crate::run;

fn message(arguments: &str) -> String {
    let source = format!(
        "
from photofinish import explore
class Bank:
    def __init__(self):
        self.total, self.accounts = 0, {{'ann': [5]}}
    def pay(self):
        self.accounts['ann'].append(1)
def balanced(bank):
    'Nothing is lost.'
    return bank.total == sum(
        bank.accounts['ann'])
explore({arguments})
"
    );
    run(&source).raised.unwrap_or_default()
}

#[test]
fn shows_the_source_of_a_lambda_that_shares_its_line_with_others() {
    assert_eq!(
        message(
            "setup=lambda: Bank(), workers=[lambda b: b.pay()], invariant=lambda b: b.total > 0"
        ),
        "AssertionError: the invariant `b.total > 0` is false: b.total is 0"
    );
}

#[test]
fn shows_each_value_that_a_function_reads() {
    assert_eq!(
        message("setup=Bank, workers=Bank.pay, count=2, invariant=balanced"),
        "AssertionError: the invariant `bank.total == sum( bank.accounts['ann'])` is false: \
         bank.total is 0, bank.accounts['ann'] is [5, 1, 1]"
    );
}

#[test]
fn refuses_one_worker_without_a_count() {
    let message = message("setup=Bank, workers=Bank.pay, invariant=balanced");
    assert!(
        message.starts_with("TypeError: give either a list of workers"),
        "{message}"
    );
}
