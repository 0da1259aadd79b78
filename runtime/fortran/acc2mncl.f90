! What translated Fortran host code calls in place of directives. Every name starts with acc2mncl,
! the intrinsics' too, so that no name of the user's hides one or is hidden.
module acc2mncl_intrinsics
  implicit none
  intrinsic :: abs, allocated, associated, int, is_contiguous, lbound, loc, merge, present
  intrinsic :: shape, size, storage_size
end module

module acc2mncl
  use iso_c_binding, only: acc2mncl_c_f_pointer => c_f_pointer, acc2mncl_pointer => c_ptr, &
    acc2mncl_word => c_long, acc2mncl_char => c_char
  use acc2mncl_intrinsics, only: acc2mncl_abs => abs, acc2mncl_is_allocated => allocated, &
    acc2mncl_is_associated => associated, acc2mncl_int => int, &
    acc2mncl_is_contiguous => is_contiguous, acc2mncl_lbound => lbound, acc2mncl_loc => loc, &
    acc2mncl_merge => merge, acc2mncl_is_present => present, acc2mncl_shape => shape, &
    acc2mncl_size => size, acc2mncl_storage_size => storage_size
  implicit none

  ! As in acc2mncl.h.
  enum, bind(c)
    enumerator :: ACC2MNCL_STRUCTURED, ACC2MNCL_ENTER, ACC2MNCL_EXIT, ACC2MNCL_PROGRAM
    enumerator :: ACC2MNCL_IMMEDIATE
  end enum
  enum, bind(c)
    enumerator :: ACC2MNCL_COPY, ACC2MNCL_COPYIN, ACC2MNCL_COPYOUT, ACC2MNCL_CREATE
    enumerator :: ACC2MNCL_NO_CREATE, ACC2MNCL_PRESENT, ACC2MNCL_DELETE, ACC2MNCL_ATTACH
    enumerator :: ACC2MNCL_DETACH, ACC2MNCL_UPDATE_SELF, ACC2MNCL_UPDATE_DEVICE
    enumerator :: ACC2MNCL_ZERO = 256, ACC2MNCL_FINALIZE = 512, ACC2MNCL_IF_PRESENT = 1024
    enumerator :: ACC2MNCL_IMPLICIT = 2048
  end enum

  ! A section's bound that was left out.
  integer(8), parameter :: ACC2MNCL_ALL = -9223372036854775807_8
  ! The holder of a component that lies outside its record and is not to be attached.
  integer(8), parameter :: ACC2MNCL_ELSEWHERE = 1

  ! As in view.h.
  type, bind(c) :: acc2mncl_view
    integer(acc2mncl_word) :: base, element_bytes, rank, extents(15), strides(15)
  end type

  interface
    ! Describing variables. One that is absent, not allocated or not associated has no address.
    type(acc2mncl_view) function acc2mncl_numbers(variable) &
      bind(c, name='acc2mncl_fortran_numbers')
      import
      type(*), dimension(..), optional, target :: variable
    end function
    type(acc2mncl_view) function acc2mncl_records(address, bits, extents, is_contiguous) &
      bind(c, name='acc2mncl_fortran_records')
      import
      integer(acc2mncl_word), value :: address, bits, is_contiguous
      integer(acc2mncl_word), intent(in) :: extents(:)
    end function

    type(acc2mncl_pointer) function acc2mncl_as_pointer(address) &
      bind(c, name='acc2mncl_fortran_as_pointer')
      import
      integer(acc2mncl_word), value :: address
    end function

    ! A region's arguments.
    integer(acc2mncl_word) function acc2mncl_scope() bind(c, name='acc2mncl_fortran_scope')
      import
    end function
    integer(acc2mncl_word) function acc2mncl_scalar(address) bind(c, name='acc2mncl_fortran_scalar')
      import
      integer(acc2mncl_word), value :: address
    end function
    integer(acc2mncl_word) function acc2mncl_rows(view) bind(c, name='acc2mncl_fortran_rows')
      import
      type(acc2mncl_view), intent(in) :: view
    end function
    integer(acc2mncl_word) function acc2mncl_extent(array, dimension) &
      bind(c, name='acc2mncl_fortran_extent')
      import
      type(*), dimension(..), optional, target :: array
      integer(acc2mncl_word), value :: dimension
    end function
    integer(acc2mncl_word) function acc2mncl_pitch(array, dimension) &
      bind(c, name='acc2mncl_fortran_pitch')
      import
      type(*), dimension(..), optional, target :: array
      integer(acc2mncl_word), value :: dimension
    end function

    ! As in acc2mncl.h, for the scope that was begun last.
    subroutine acc2mncl_begin(unit, file, line, lifetime, condition) &
      bind(c, name='acc2mncl_fortran_begin')
      import
      interface
        subroutine unit() bind(c)
        end subroutine
      end interface
      character(*, acc2mncl_char), intent(in) :: file
      integer(acc2mncl_word), value :: line, condition
      integer(4), value :: lifetime
    end subroutine
    integer(acc2mncl_word) function acc2mncl_is_on() bind(c, name='acc2mncl_fortran_is_on')
      import
    end function
    subroutine acc2mncl_data(action, name, view, origins, bounds, holder) &
      bind(c, name='acc2mncl_fortran_data')
      import
      integer(4), value :: action
      character(*, acc2mncl_char), intent(in) :: name
      type(acc2mncl_view), intent(in) :: view
      integer(acc2mncl_word), intent(in), optional :: origins(*), bounds(*), holder
    end subroutine
    subroutine acc2mncl_divide(name, view, layer, parts) bind(c, name='acc2mncl_fortran_divide')
      import
      character(*, acc2mncl_char), intent(in) :: name, layer
      type(acc2mncl_view), intent(in) :: view
      integer(acc2mncl_word), intent(in) :: parts(*)
    end subroutine
    subroutine acc2mncl_shadow(view, widths) bind(c, name='acc2mncl_fortran_shadow')
      import
      type(acc2mncl_view), intent(in) :: view
      integer(acc2mncl_word), intent(in) :: widths(*)
    end subroutine
    subroutine acc2mncl_apply() bind(c, name='acc2mncl_fortran_apply')
    end subroutine
    type(acc2mncl_pointer) function acc2mncl_use_device(name, view, if_present) &
      bind(c, name='acc2mncl_fortran_use_device')
      import
      character(*, acc2mncl_char), intent(in) :: name
      type(acc2mncl_view), intent(in) :: view
      integer(acc2mncl_word), value :: if_present
    end function
    subroutine acc2mncl_end() bind(c, name='acc2mncl_fortran_end')
    end subroutine
  end interface
end module
