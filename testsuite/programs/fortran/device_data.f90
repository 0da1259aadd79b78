! The device's memory is separate: the API, declare and host_data each move only what they say.
! self-checking
module state
  implicit none
  integer :: counts(8) = 1
  real, allocatable :: heap(:)
  !$acc declare copyin(counts) create(heap)
end module

program device_data
  use iso_c_binding
  use openacc
  use state
  implicit none
  real, target :: a(0:63), b(64)
  type(c_ptr) :: memory
  character(40) :: name
  integer :: i

  if (.not. acc_is_present(counts)) error stop 'declared data is mapped before the program starts'
  counts = 5
  !$acc parallel loop
  do i = 1, 8
    counts(i) = counts(i) + i
  end do
  !$acc update self(counts(2:3))
  if (any(counts /= [5, 3, 4, 5, 5, 5, 5, 5])) error stop 'update of a section'
  if (.not. allocated(heap)) allocate(heap(16))
  if (.not. acc_is_present(heap)) error stop 'allocate maps a declared array'
  deallocate(heap)

  a = 1
  call acc_copyin(a(0:31))
  if (.not. acc_is_present(a(4), 16) .or. acc_is_present(a)) error stop 'part of an array'
  call acc_delete(a(0), 128_8)
  call acc_copyin_async(a, 1)
  call acc_wait(1)
  a = 2
  call acc_update_device(a(8:15))
  !$acc host_data use_device(a)
  if (.not. c_associated(c_loc(a), acc_deviceptr(host_copy())) .or. lbound(a, 1) /= 0) &
    error stop 'use_device gives the device copy'
  call double_on_device(a)
  !$acc end host_data
  if (any(a /= 2)) error stop 'the host copy has not changed'
  call acc_copyout(a)
  if (a(7) /= 2 .or. a(8) /= 4 .or. acc_is_present(a)) error stop 'copyout'

  memory = acc_malloc(c_sizeof(b))
  call acc_memcpy_to_device(memory, a, 256)
  call acc_map_data(b, memory, 256)
  call acc_update_self(b)
  call acc_unmap_data(b)
  call acc_free(memory)
  if (any(b /= a)) error stop 'mapped memory'

  call add_one(b, .true.)
  call add_one(b, .false.)
  if (b(1) /= 5 .or. acc_is_present(b)) error stop 'declare ends at each return'

  if (total_of(1.0) /= 8 .or. total_of(2.0) /= 16) error stop 'a local variable takes its copy with it'

  !$acc set device_num(0) default_async(3)
  call acc_get_property_string(0, acc_get_device_type(), acc_property_name, name)
  if (name == '' .or. acc_get_default_async() /= 3) error stop 'set and properties'
  call through_header()
contains
  function host_copy() result(host)
    real, pointer :: host(:)
    host => a
  end function

  subroutine double_on_device(x)
    real :: x(64)
    !$acc kernels deviceptr(x)
    x = 2 * x
    !$acc end kernels
  end subroutine

  real function total_of(value)
    real :: value, local(8)
    local = value
    !$acc enter data copyin(local)
    !$acc kernels present(local)
    total_of = sum(local)
    !$acc end kernels
  end function

  subroutine add_one(x, leaves_early)
    real :: x(:)
    logical :: leaves_early
    !$acc declare copy(x)
    !$acc kernels present(x)
    x = x + 1
    !$acc end kernels
    if (leaves_early) return
    !$acc kernels present(x)
    x = x + 1
    !$acc end kernels
  end subroutine
end program

subroutine through_header()
  implicit none
  include 'openacc_lib.h'
  logical :: is_there
  !$acc serial copyout(is_there)
  is_there = acc_on_device(acc_device_not_host)
  !$acc end serial
  if (.not. is_there .or. .not. acc_on_device(acc_device_host)) error stop 'acc_on_device'
end subroutine
