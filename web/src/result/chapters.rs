//! Each thread's steps together, lettered, and then the order in which they ran.

use photofinish_report::Finding;
use yew::prelude::*;

use super::story::{Layout, arrow_keys, card, tab_stop};
use crate::state::Dispatch;

pub fn view(finding: &Finding, chosen: Option<u32>, dispatch: &Dispatch) -> Html {
    let (story, chapters) = (&finding.story, &finding.chapters);
    let tab_stop = tab_stop(&story.steps, chosen);
    let threads = chapters.chapters.chunk_by(|a, b| a.thread == b.thread).map(|together| {
        let parts = together.iter().map(|chapter| {
            let steps = story.steps.iter().filter(|step| chapter.steps.contains(&step.number));
            html! {
                <div class="chapter">
                    <span class="letter">{ &chapter.letter }</span>
                    <div>{ for steps.map(|step| html! {
                        <div class="numbered">
                            <span class="order"><span class="unseen">{ "Step " }</span>{ step.number }</span>
                            <div>{ card(step, Layout::Lines, chosen, tab_stop, dispatch) }</div>
                        </div>
                    }) }</div>
                </div>
            }
        });
        html! { <div><p class="runner">{ &together[0].thread }</p>{ for parts }</div> }
    });
    let order = chapters.order.iter().enumerate().map(|(index, letter)| {
        html! { <>if index > 0 { { " → " } }<span class="letter">{ letter }</span></> }
    });
    html! {
        <>
            <div class="chapters" onkeydown={arrow_keys(&story.steps, tab_stop, dispatch)}>{ for threads }</div>
            <p class="sequence">{ "They ran in the order " }{ for order }</p>
            { for chapters.conflict.iter().map(|conflict| html! { <p>{ crate::words::capitalised(conflict) }</p> }) }
        </>
    }
}
