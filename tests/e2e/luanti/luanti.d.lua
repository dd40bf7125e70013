---@meta
-- Luanti's globals, for the type checker. The tests check their use against the real thing.

---@alias ObjectRef table<string, function>
---@alias InvRef table<string, function>
---@alias ItemStack table<string, function>

---@class Vector
---@field x number
---@field y number
---@field z number
---@field offset fun(self: Vector, x: number, y: number, z: number): Vector

---@type table<string, any>
core = {}

---@type table<string, function>
vector = {}

---@param item any
---@return ItemStack
function ItemStack(item) end

---@param path string
---@return table<string, function>
function Settings(path) end

---@generic T
---@param value T
---@return T
function table.copy(value) end

---@param list any[]
---@param value any
---@return integer index -1 if there is none.
function table.indexof(list, value) end

---@param text string
---@return string
function string.trim(text) end
