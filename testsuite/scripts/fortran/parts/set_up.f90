! No directive stands in this file, yet its `allocate` must reach the device.
subroutine set_up(n)
  use store, only: renamed => cells
  allocate(renamed(n))
  renamed = -1
end subroutine
