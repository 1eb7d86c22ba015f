; tic_switch_stack of windows_stack.cpp, for a compiler that has no inline assembly.
.code
tic_switch_stack proc frame
  push rbp
  .pushreg rbp
  mov rbp, rsp
  .setframe rbp, 0
  .endprolog
  mov [r9], rsp
  lea rsp, [r8 - 32]
  call rdx
  lea rsp, [rbp]
  pop rbp
  ret
tic_switch_stack endp
end
