//! The dead come back on the far side of a round arena, facing its middle.

const std = @import("std");
const bardo = @import("bardo.zig");

pub const panic = std.debug.FullPanic(report);

fn report(message: []const u8, _: ?usize) noreturn {
    bardo.fail(message);
}

comptime {
    // Zig looks only at what is used, and the exports are in that file.
    _ = bardo;
}

const Settings = struct { radius: f64, respawn_ms: f64 };
var settings: Settings = undefined;

pub fn start(json: []const u8) !void {
    settings = try std.json.parseFromSliceLeaky(Settings, bardo.allocator, json, .{});
}

pub fn playerDeath(death: bardo.Death) !void {
    // From the far side, the middle and the place of the death lie the same way.
    const bearing = std.math.atan2(death.position.x, death.position.z);
    const point: bardo.Vec3 = .{
        .x = @round(-settings.radius * @sin(bearing)),
        .y = 0,
        .z = @round(-settings.radius * @cos(bearing)),
    };
    const delay_ms: u32 = @intFromFloat(settings.respawn_ms);
    if (bardo.setRespawn(death.victim, delay_ms, point, @round(std.math.radiansToDegrees(bearing)))) {
        const countdown = .{ .id = "respawn", .text = "Back in", .ends_at = death.at_ms + delay_ms };
        _ = try bardo.emit("bardo:hud", countdown, death.victim);
    }
}
