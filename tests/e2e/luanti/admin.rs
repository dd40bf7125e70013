//! `/bardo` in the chat.

use super::rig::{DIAMOND, REFEREE, Rig};

#[test]
fn an_admin_finds_a_grave_out_of_reach_and_returns_it_once() {
    let mut rig = Rig::new(REFEREE);
    rig.start("name = sam\nchat_message_limit_per_10sec = 100");
    rig.join(&["ada", "sam"]);
    let far_off = "pack('ada'):set_stack('main', 5, 'default:diamond 10')
        P('ada'):set_pos(vector.new(900, -60, 0))";
    rig.die_and_respawn("ada", far_off);
    assert_eq!(rig.census(DIAMOND), (3, 7));

    rig.say("ada", "/bardo return 1");
    rig.clients.get_mut("ada").unwrap().says("bardo_admin");
    assert_eq!(rig.census(DIAMOND), (3, 7));

    let mut ask = |line: &str, answer: &str| {
        rig.say("sam", &format!("/bardo {line}"));
        rig.clients.get_mut("sam").unwrap().says(answer);
    };
    ask("find AD", "ada: online");
    ask("history ada", "Lost 7 default:diamond, to gravestone_1");
    ask("graves ada", "gravestone_1: ada's grave at (900,-60,0), 1 stack");
    ask("grave 1", "It holds 7 default:diamond");
    ask("storage refree", "did you mean `referee`");
    ask("move 1 800,5,-3", "Moved gravestone_1: ada's grave at (800,5,-3)");
    ask("return 1 100% lava", "Returned 7 default:diamond");
    ask("return gravestone_1", "Refused: there is no `gravestone_1`");
    ask("history ada", "gravestone_1 was returned by sam: 7 default:diamond (100% lava)");
    assert_eq!(rig.census(DIAMOND), (10, 0));
    assert_eq!(rig.lua("pack('ada'):get_stack('main', 5):to_string()"), "default:diamond 10");
    assert_eq!(rig.events("audit").pop().unwrap()["by"], "sam");
}
