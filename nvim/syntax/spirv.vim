" Words are told apart by their shape alone, so a new opcode or enumerant needs no change here.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,%
syntax case match

" Of two matches that start together, the later one wins.
syntax match spirvEnumerant /\<\w\+\>/
syntax match spirvNumber /[-+!]\=\.\=\<\%(0[xX][0-9a-fA-F.]\+\%([pP][-+]\=\d\+\)\=\|\d[0-9.]*\%([eE][-+]\=\d\+\)\=\)\k\@!/
syntax match spirvOpcode /\<Op\u\w*/
syntax match spirvId /%\w\+/
syntax match spirvLabel /%\w\+\ze\s\+=\s\+OpLabel\>/
syntax match spirvFunction /%\w\+\ze\s\+=\s\+OpFunction\>/
syntax match spirvType /%\w\+\ze\s\+=\s\+OpType/
syntax match spirvComment /;.*/ contains=@Spell
syntax region spirvString start=/"/ skip=/\\./ end=/"/

" Embedded source code makes strings of many lines.
syntax sync minlines=2000

highlight default link spirvEnumerant Constant
highlight default link spirvNumber Number
highlight default link spirvOpcode Statement
highlight default link spirvId Identifier
highlight default link spirvLabel Label
highlight default link spirvFunction Function
highlight default link spirvType Type
highlight default link spirvComment Comment
highlight default link spirvString String

let b:current_syntax = 'spirv'
