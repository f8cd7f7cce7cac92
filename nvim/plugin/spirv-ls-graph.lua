vim.api.nvim_create_autocmd('SessionLoadPost', {
  group = vim.api.nvim_create_augroup('spirv-ls.session', {}),
  pattern = 'spirv-ls://graph',
  desc = 'Fill the window of the control-flow graph again',
  callback = vim.schedule_wrap(function(event)
    if vim.api.nvim_buf_is_valid(event.buf) then
      require('spirv-ls.graph').restore(event.buf)
    end
  end),
})
